"""What the rows of a table are, judged by their text: a tier of the header, the label of a group, or data."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise

Texts = Sequence[str]
"""A row. A merged cell's text is in each place that it covers."""

LONGEST_LABEL = 80
_NUMBER = re.compile(r"[\d＿_][\d＿_,.，．]*")
_FIGURE = re.compile(r"[\d＿]|[〇一二三四五六七八九十百千万][時日円年月分回割]")
_TICK = re.compile(r"[○◯〇●◎△▲✓✔✗✘×☐☑☒xX]")
_REMARK = re.compile(r"[(（]?(?:[※*＊]|注[\d\s:：)）]|Notes?[\s\d]*+:)")
_DITTO = frozenset({"〃", "同上", "ditto", "Ditto"})
_DECORATED = re.compile(r"【.+】|[<＜《〈].+[>＞》〉]|[■◆▼].+")


def has_figures(row: Texts) -> bool:
    return any(map(_FIGURE.search, row))


def has_ticks(row: Texts) -> bool:
    return any(map(_TICK.fullmatch, row))


def is_ditto(cell: str) -> bool:
    return cell in _DITTO


def is_label(text: str) -> bool:
    return 0 < len(text) <= LONGEST_LABEL and "。" not in text and not text.endswith(".")


def is_remark(text: str) -> bool:
    return _REMARK.match(text) is not None


def is_decorated(text: str) -> bool:
    return _DECORATED.fullmatch(text) is not None


def is_lone(row: Texts) -> bool:
    """Whether it has one text, in its first column."""
    return bool(row and row[0]) and not any(row[1:])


def form_of(value: str) -> str:
    """Equal for values that have the same signs or unit round their first number."""
    before, number, after = _NUMBER.sub("0", "".join(value.split())).partition("0")
    return before + number + after[:1]


def names_its_values(top: Texts, body: Sequence[Texts]) -> bool:
    """Whether the first of some pairs is a header: it is words, and the values under it are figures of one form."""
    values = ["".join(row[1:]) for row in body]
    forms = set(map(form_of, values))
    return len(values) > 1 and len(forms) == 1 and has_figures(values) and not has_figures(top)


def is_second_tier(upper: Texts, lower: Texts) -> bool:
    """Whether `lower` divides some cell of `upper`, and leaves the others alone."""
    pairs = list(zip(_spanned(upper, lower), lower, strict=False))
    divided = {
        column
        for at, ((left, under_left), (right, under_right)) in enumerate(pairwise(pairs))
        if left and left == right and under_left and under_right and under_left != under_right
        for column in (at, at + 1)
    }
    others = [(above, below) for column, (above, below) in enumerate(pairs) if column not in divided and above]
    if not divided or has_ticks(lower) or any(below not in ("", above) for above, below in others):
        return False
    is_merged = all(upper[column] for column in divided)
    return (is_merged and bool(others)) or (not has_figures(lower) and (is_merged or not lower[0] or bool(others)))


def joined(upper: Texts, lower: Texts) -> tuple[str, ...]:
    """Two tiers of a header as one."""
    tiers = zip(_spanned(upper, lower), [*lower, *[""] * (len(upper) - len(lower))], strict=True)
    return tuple(above if f" {above}".endswith(f" {below}") else f"{above} {below}".strip() for above, below in tiers)


def _spanned(upper: Texts, lower: Texts) -> list[str]:
    """Where cells cannot be merged, people leave the rest of a wide cell blank."""
    row = [*upper, *[""] * (len(lower) - len(upper))]
    for column in range(1, len(lower)):
        if not row[column] and lower[column] and lower[column - 1]:
            row[column] = row[column - 1]
    return row


def bands(rows: Sequence[Texts], marked: Container[int]) -> set[int]:
    """The rows that label those below them. `marked` are merged across the table, or stand out by their looks."""
    lone: set[int] = set()
    heads_rows = False
    for at in reversed(range(len(rows))):
        if not is_lone(rows[at]):
            heads_rows = True
        elif heads_rows and is_label(rows[at][0]) and not is_remark(rows[at][0]):
            lone.add(at)
    if sure := {at for at in lone if at in marked or is_decorated(rows[at][0])}:
        return sure
    # Otherwise a lone cell may be a row with no values. Groups show by having the same rows, or by their regularity.
    groups = [[row[0] for row in rows[start + 1 : end]] for start, end in pairwise([-1, *sorted(lone), len(rows)])]
    keys = [key for group in groups for key in group]
    repeats = len(set(keys)) < len(keys) and all(len(set(group)) == len(group) for group in groups)
    regular = len(groups) > 2 and not groups[0] and all(len(group) > 1 for group in groups[1:])
    return lone if lone and all(keys) and (repeats or regular) and not any(map(has_ticks, rows)) else set()


class Groups:
    """The labels that are in force while a table is read downwards."""

    def __init__(self) -> None:
        self._open: list[str] = []
        self._new: list[str] = []

    def add(self, label: str) -> None:
        self._new.append(label)

    def labels(self) -> tuple[str, ...]:
        """Of the next row. A run of labels replaces as many of the innermost."""
        if self._new:
            self._open[-len(self._new) :], self._new = self._new[-3:], []
        return tuple(self._open)
