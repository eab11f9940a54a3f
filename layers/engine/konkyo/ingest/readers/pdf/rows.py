"""Where a table's rows begin, when no rule says so."""

import re
from collections.abc import Sequence

from konkyo.ingest.readers.pdf.parts import Piece, closes, is_wide

_FIGURE = re.compile(r"[^\d(（]{0,4}\d[\d,.，．:：/%％ ~〜～–-]*\D{0,8}|[○◯〇●◎△×xX✓✔✗☐☑☒—–-]")


def is_figure(text: str) -> bool:
    """Whether it is a value by itself: a number with its unit, or a tick."""
    return len(text) < 40 and _FIGURE.fullmatch(text) is not None


def runs_on(above: Piece, below: Piece, room: float) -> bool:
    """Whether the lower line looks like more of the upper one, in a column that has this much room."""
    if above.text.endswith((",", "、", "-", "/", "&", "・", "～", "〜")) and len(above.text) > 1:
        return True
    if below.text[0] in "(（" or (below.text[0].islower() and not above.text[0].islower()):
        return True
    word = 1 if is_wide(below.text[0]) else len(below.text.split()[0]) + 1
    is_full = above.box.width + below.box.width * min(1, word / len(below.text)) > room
    return is_full and not closes(above.text) and not (is_figure(above.text) and is_figure(below.text))


def starts_row(above: Sequence[Piece | None], line: Sequence[Piece | None], rooms: Sequence[float]) -> bool:
    """`above` has the last line of each cell of the row so far."""
    filled = [(upper, lower, room) for upper, lower, room in zip(above, line, rooms, strict=True) if lower]
    fresh = [(upper, lower) for upper, lower, room in filled if not upper or not runs_on(upper, lower, room)]
    if any(upper and is_figure(upper.text) and is_figure(lower.text) for upper, lower in fresh):
        return True
    return 2 * len(fresh) >= len(filled) and (len(fresh) > 1 or any(lower is line[0] for _, lower in fresh))
