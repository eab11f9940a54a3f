"""Letters to lines."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from konkyo.ingest.readers.pdf.geometry import Box, Finder
from konkyo.ingest.readers.pdf.parts import Letter, Line, Piece, is_wide, joined, raised

# Gaps are in sizes of the letters beside them.
RUN_GAP = 0.8
_CELL_GAP = 1.2
_WORD_GAP = 0.15
_WIDE_WORD_GAP = 0.45
# Fonts give some kanji as radicals and some letters as ligatures, which nobody would search for.
_LOOKALIKES = re.compile("[\u2f00-\u2fd5\ufb00-\ufb06\ufe10-\ufe19\ufe30-\ufe48]")
_RADICALS = str.maketrans("⺟⺠⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲戶黑", "母民西長青食骨鬼麦黄斉歯竜亀戸黒")
_NOTE_MARK = re.compile(r"[\d*∗†‡§※注,()（）+−-]+|[a-z]\)?|[ivx]+")
_KANA = re.compile("[ぁ-ヿ]+")
_DOTS = frozenset(".．・･·…‥")
_BOXES = "☐☑☒□■✓✔✗✘"


class Run(NamedTuple):
    """Letters that were drawn one after another, side by side."""

    letters: list[Letter]
    box: Box
    size: float

    @property
    def order(self) -> int:
        return self.letters[0].order


def runs_of(letters: Iterable[Letter]) -> list[Run]:
    """Without furigana."""
    groups: list[list[Letter]] = []
    for letter in _with_stacks_joined(sorted(letters, key=lambda letter: letter.order)):
        if not groups or not _follows(groups[-1][-1], letter):
            groups.append([])
        groups[-1].append(letter)
    runs = list(map(_run, groups))
    kana = [run for run in runs if all(_KANA.fullmatch(letter.text) for letter in run.letters)]
    finder = Finder(letter for run in runs for letter in run.letters) if kana else Finder[Letter]([])
    furigana = {id(run) for run in kana if _is_furigana(run, finder)}
    return [run for run in runs if id(run) not in furigana]


def rows_of(runs: Iterable[Run]) -> list[list[Run]]:
    """Runs at one height, from the top."""
    rows: list[list[Run]] = []
    main: Run | None = None
    for run in sorted(runs, key=lambda run: run.box.y):
        if not main or run.box.y - main.box.y > 0.48 * max(run.size, main.size):
            rows.append([])
            main = run
        rows[-1].append(run)
        main = run if run.size > main.size else main
    return [sorted(row, key=lambda run: run.box.left) for row in rows]


def lines_of(letters: Iterable[Letter]) -> list[Line]:
    return list(map(line_of, rows_of(runs_of(letters))))


def text_of(letters: Iterable[Letter]) -> str:
    return joined([line.text for line in lines_of(letters)])


def line_of(row: Sequence[Run]) -> Line:
    letters = [letter for run in row for letter in run.letters]
    size, top, bottom = _body(letters)
    if len(letters) > 1 and _is_bullet(letters[0], letters[1]):
        letters[0] = replace(letters[0], text="•")
    letters = list(_without_leaders(letters))
    groups = [[letters[0]]]
    for before, letter in pairwise(letters):
        if letter.box.left - before.box.right > _CELL_GAP * size and before.text not in _BOXES[:3]:
            groups.append([])
        groups[-1].append(letter)
    pieces = [_piece(group, top, bottom) for group in groups]
    words = [letter for letter in letters if letter.text.isalnum()] or letters
    return Line(pieces, Box.around(piece.box for piece in pieces), size, all(letter.style.bold for letter in words))


def part_tight_cells(lines: Sequence[Line]) -> None:
    """A spreadsheet's cells may stand as close as words do. They show by starting at one place, line after line."""
    seams = list(map(_seams, lines))
    starts = [
        [letter.box.left for letter in letters] + [piece.box.left for piece in line.pieces[1:]]
        for line, letters in zip(lines, seams, strict=True)
    ]
    for at, (line, letters) in enumerate(zip(lines, seams, strict=True)):
        near = [start for each in starts[max(0, at - 4) : at + 5] for start in each] if letters else []
        if any(sum(abs(start - letter.box.left) < 0.7 for start in near) > 2 for letter in letters[:20]):
            firsts = {*letters, *(piece.letters[0] for piece in line.pieces)}
            groups: list[list[Letter]] = []
            for letter in (letter for piece in line.pieces for letter in piece.letters):
                groups += [[]] * (letter in firsts)
                groups[-1].append(letter)
            line.pieces = [_piece(group, line.box.top, line.box.bottom) for group in groups]


def _seams(line: Line) -> list[Letter]:
    """Letters that are drawn afresh after a small gap with no space in it."""
    return [
        letter
        for piece in line.pieces
        for before, letter in pairwise(piece.letters)
        if letter.style.depth != before.style.depth and not letter.spaced and _is_apart(before, letter, _WORD_GAP / 2)
    ]


def falls(above: Letter, below: Letter) -> bool:
    """Whether the second is the next of a line that runs down the page."""
    size = above.style.size
    return abs(above.box.x - below.box.x) < 0.4 * size < below.box.y - above.box.y < 1.35 * size


def as_one(letters: Sequence[Letter]) -> Letter:
    """Text that runs another way than the page's, so that it stays together."""
    text = "".join(" " * letter.spaced + letter.text for letter in letters).strip()
    style = letters[0].style._replace(turns=0)
    return Letter(text, Box.around(letter.box for letter in letters), style, letters[0].order)


def _with_stacks_joined(letters: list[Letter]) -> Iterator[Letter]:
    """Turned and vertical text on a level page, such as a table's narrow headers."""
    stack: list[Letter] = []
    for letter in letters:
        if stack and not _is_stacked(stack, letter):
            yield as_one(stack) if len(stack) > 1 else stack[0]
            stack = []
        stack.append(letter)
    if stack:
        yield as_one(stack) if len(stack) > 1 else stack[0]


def _is_stacked(stack: list[Letter], letter: Letter) -> bool:
    last, size = stack[-1], letter.style.size
    across = last.box.x - letter.box.x
    if last.style.turns or letter.style.turns:
        apart = max(last.box.top - letter.box.bottom, letter.box.top - last.box.bottom)
        return last.style.turns == letter.style.turns and abs(across) < size / 2 and apart < size
    if len(stack) > 3 and 0.9 * size < across < 2.2 * size and abs(letter.box.y - stack[0].box.y) < 1.5 * size:
        return True
    return abs(across) < 0.1 * size and falls(last, letter) and is_wide(letter.text[0]) and is_wide(last.text[0])


def _follows(left: Letter, right: Letter) -> bool:
    size = max(left.style.size, right.style.size)
    return (
        0 < right.order == left.order + 1
        and abs(left.box.y - right.box.y) < 0.6 * size
        and left.box.left - 0.3 * size < right.box.left < left.box.right + RUN_GAP * size
    )


def _piece(letters: Sequence[Letter], top: float, bottom: float) -> Piece:
    box = Box(letters[0].box.left, top, letters[-1].box.right, bottom)
    return Piece(_text(letters, bottom - top, bottom), box, tuple(letters))


def _run(letters: list[Letter]) -> Run:
    size, top, bottom = _body(letters)
    return Run(letters, Box(letters[0].box.left, top, letters[-1].box.right, bottom), size)


def _body(letters: Sequence[Letter]) -> tuple[float, float, float]:
    """The commonest size, and the top and bottom of letters of that size."""
    counts = Counter(letter.style.size for letter in letters)
    size = max(counts, key=lambda size: counts[size] * size * size)
    box = next(letter.box for letter in letters if letter.style.size == size)
    return size, box.top, box.bottom


def _without_leaders(letters: list[Letter]) -> Iterator[Letter]:
    """A dotted line from a label to its value is a gap."""
    groups = [list(group) for _, group in groupby(letters, lambda letter: letter.text in _DOTS)]
    for at, group in enumerate(groups):
        is_leader = group[0].text in _DOTS and 0 < at < len(groups) - 1 and len(group) > 3
        yield from () if is_leader and group[-1].box.right - group[0].box.left > 2 * group[0].style.size else group


def _is_furigana(run: Run, finder: Finder[Letter]) -> bool:
    under = finder.within(run.box.grown(run.size, 0)._replace(top=run.box.bottom, bottom=run.box.bottom + 2 * run.size))
    return any(0.62 * letter.style.size > run.size and is_wide(letter.text[0]) for letter in under)


def _is_bullet(first: Letter, second: Letter) -> bool:
    """Word draws its bullets from fonts of signs, or as the letter o."""
    gap = (second.box.left - first.box.right) / second.style.size
    return (first.style.symbol and first.text not in _BOXES and gap > _WORD_GAP) or (first.text == "o" and gap > 0.6)


def _text(letters: Sequence[Letter], size: float, bottom: float) -> str:
    parts = []
    before: Letter | None = None
    for is_raised, group in groupby(
        letters, lambda each: each.style.size < 0.87 * size and each.box.bottom < bottom - 0.22 * size
    ):
        text = ""
        for letter in group:
            text += " " * bool(before and _is_apart(before, letter)) + letter.text
            before = letter
        # Without a mark, 30 days with footnote 1 would read as 301.
        parts.append(raised(text.strip()) if is_raised and _NOTE_MARK.fullmatch(text.strip()) else text)
    text = "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _LOOKALIKES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return text.translate(_RADICALS).replace("\xad", "-")


def _is_apart(left: Letter, right: Letter, least: float = _WORD_GAP) -> bool:
    gap = (right.box.left - left.box.right) / max(left.style.size, right.style.size)
    if right.spaced or gap > _WIDE_WORD_GAP:
        return True
    return gap > least and not is_wide(left.text[-1]) and not is_wide(right.text[0])
