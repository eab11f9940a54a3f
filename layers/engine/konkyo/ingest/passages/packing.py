"""Trees of blocks to pieces of text that fit a response."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from konkyo.base.text import language_of
from konkyo.ingest.passages.blocks import Block
from konkyo.language.sentences import MAX_CHARS, announces, refers_back, statements

# A list this long in Japanese says more than MAX_CHARS of English.
_JAPANESE_ROOM = 400


class Piece(NamedTuple):
    text: str
    first: int
    last: int
    path: tuple[Block, ...]
    """From the root down to the smallest block that holds all of it, lead-ins aside."""


def cut(root: Block, lead: str = "") -> list[Piece]:
    """The tree as pieces, the first of them under `lead` if there is room."""
    room = _JAPANESE_ROOM if root.children and language_of(root.text + root.children[0].text) == "ja" else MAX_CHARS
    # An item quoted alone needs no bullet, and its number goes into the citation.
    pieces = [
        piece._replace(text=text, path=(root, *piece.path[1:]))
        for piece in _cut(root if root.provisos else replace(root, marker=None), room, "")
        if (text := piece.text.strip())
    ]
    return [_led(lead, piece) for piece in pieces[:1]] + pieces[1:]


def _cut(block: Block, room: int, indent: str) -> list[Piece]:
    """Pieces of at most `room` characters. A statement is kept whole up to MAX_CHARS, at the cost of its context."""
    parts = list(_parts(block, indent))
    if sum(len(text) + 1 for text, _ in parts) - 1 <= room:
        whole = "\n".join(text for text, _ in parts)
        return [Piece(whole, block.first, max((part.last for _, part in parts), default=block.last), (block,))]
    if block.provisos:
        return _with_provisos(block, room, indent)
    own = statements(_own_text(block, indent))
    if not block.children:
        return _runs(block, own, room)
    return _under_lead_in(block, own, room, indent)


def _own_text(block: Block, indent: str) -> str:
    return indent + (block.marker.prefix if block.marker else "") + block.text if block.text else ""


def _inner(block: Block, indent: str) -> str:
    """Items are indented under an item, so that a quotation shows which belongs to which."""
    return indent + " " if block.marker else indent


def _parts(block: Block, indent: str) -> Iterator[tuple[str, Block]]:
    if block.text:
        yield _own_text(block, indent), block
    for child in block.children:
        yield from _parts(child, _inner(block, indent))
    for proviso in block.provisos:
        yield from _parts(proviso, indent)


def _with_provisos(block: Block, room: int, indent: str) -> list[Piece]:
    bare = replace(block, provisos=[])
    limits = [part for proviso in block.provisos for part in _parts(proviso, indent)]
    tail, last = "\n".join(text for text, _ in limits), limits[-1][1].last
    if not block.children and not any(proviso.children for proviso in block.provisos):
        # They are more sentences of the paragraph.
        return _runs(replace(block, last=last), statements(f"{_own_text(block, indent)}\n{tail}"), room)
    if block.children and len(tail) <= room // 2:
        # It may limit any of the items, so every run of them carries it.
        pieces = _cut(bare, room - len(tail) - 1, indent)
        if any(_fit(piece.text, tail) for piece in pieces):
            return [p._replace(text=f"{p.text}\n{tail}", last=last) if _fit(p.text, tail) else p for p in pieces]
    else:
        pieces = _cut(bare, room, indent)
    limited = "".join(statements(block.text)[-1:]).strip()
    room_left = room - min(len(limited) + 1, room // 2)
    apart = [_led(limited, piece) for proviso in block.provisos for piece in _cut(proviso, room_left, indent)]
    return pieces + [piece._replace(path=(block,)) for piece in apart]


def _under_lead_in(block: Block, own: list[str], room: int, indent: str) -> list[Piece]:
    lead = "".join(own)
    before: list[str] = []
    if len(lead) > room // 3:
        at = next((at for at in reversed(range(len(own))) if announces(own[at])), len(own) - 1)
        lead, before = own[at].strip(), own[:-1] if at == len(own) - 1 else own
        if len(lead) > room * 2 // 3:
            lead, before = "", own
    room_left = room - len(lead) - 1
    items = [_cut(child, room_left, _inner(block, indent)) for child in block.children]
    runs = _gathered(items, room_left)
    led = [_led(lead, run) for run in runs]
    if led == runs:
        before = own
    elif led[0] != runs[0] and not before:
        led[0] = led[0]._replace(first=block.first)
    return _runs(block, before, room) + [piece._replace(path=(block, *piece.path)) for piece in led]


def _gathered(items: Sequence[list[Piece]], room: int) -> list[Piece]:
    """Runs of whole items. The pieces of an item that was itself cut stay apart from its neighbours."""
    runs: list[Piece] = []
    target = _even_share(sum(len(pieces[0].text) + 1 for pieces in items if len(pieces) == 1), room)
    is_open = False
    for pieces in items:
        whole = len(pieces) == 1
        if whole and is_open and len(runs[-1].text) < target and len(runs[-1].text) + len(pieces[0].text) < room:
            runs[-1] = Piece(f"{runs[-1].text}\n{pieces[0].text}", runs[-1].first, pieces[0].last, ())
        else:
            runs += pieces
        is_open = whole
    return runs


def _runs(block: Block, sentences: Sequence[str], room: int) -> list[Piece]:
    runs: list[str] = []
    target = _even_share(sum(map(len, sentences)), room)
    for index, sentence in enumerate(sentences):
        leans = refers_back(sentence)
        if runs and len(runs[-1]) + len(sentence) <= room and (leans or len(runs[-1]) < target):
            runs[-1] += sentence
        elif runs and leans and len(sentences[index - 1]) + len(sentence) <= room:
            runs.append(sentences[index - 1] + sentence)
        else:
            runs.append(sentence)
    return [Piece(run.strip(), block.first, block.last, (block,)) for run in runs if run.strip()]


def _even_share(total: int, room: int) -> float:
    """Filling each run to the brim would leave the last a scrap that cannot stand alone."""
    return total / max(1, math.ceil(total / max(room, 1)))


def _fit(above: str, below: str) -> bool:
    return len(above) + len(below) < MAX_CHARS


def _led(lead: str, piece: Piece) -> Piece:
    return piece._replace(text=f"{lead}\n{piece.text}") if lead and _fit(lead, piece.text) else piece
