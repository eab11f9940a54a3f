"""Web pages."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from konkyo.base.errors import TooLarge
from konkyo.contract.entries import Entry
from konkyo.contract.findings import FindingKind
from konkyo.ingest.passages.html import NO_TEXT, page_parts, parse
from konkyo.ingest.passages.inline import is_signpost
from konkyo.ingest.passages.parts import words
from konkyo.ingest.readers import markup
from konkyo.ingest.readers.documents import Converted
from konkyo.ingest.readers.html_styles import styled_away
from konkyo.ingest.report import Report
from konkyo.ingest.tables import decode
from konkyo.ingest.tables.confined import confined

_HARMLESS_BYTES = 100_000
_PICTURES = "img, iframe, object, embed, svg, canvas, audio, video"
_NAVIGATION = "nav, [role=navigation], [role=search]"
_NOTE_MARK = re.compile(r"[\[(（]?(?:[※*＊†‡注] ?\d{0,3}|\d{1,3}|[a-z])[\])）]?")
_LONGEST_NOTE = 2000


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    # A site is many small pages, and a process for each would take longer than reading them.
    converted = _convert(name, data) if len(data) < _HARMLESS_BYTES else confined(_convert, name, data)
    return converted.entries(name, report)


def _convert(name: str, data: bytes) -> Converted:
    source = decode(name, data)
    try:
        return _converted(parse(source))
    except TooLarge as error:
        raise TooLarge(f"{name}: {error.message}") from None


def _converted(page: LexborHTMLParser) -> Converted:
    report = Report()
    if not page.body:
        return Converted("", report, [])
    shown = page.css("main, [role=main]")
    root = shown[0] if len(shown) == 1 else page.body
    kinds: dict[int, FindingKind] = {node.mem_id: "picture" for node in page.css(_PICTURES)}
    kinds |= {node.mem_id: "running" for node in page.css(_NAVIGATION)}
    for node, kind in styled_away(page):
        # A struck cell keeps its column, an item its number, and a heading ends the section above it.
        keeps_place = kind != "hidden" and re.fullmatch(r"t[dh]|li|h\d", node.tag or "")
        kinds |= {each.mem_id: kind for each in (node.iter(include_text=True) if keeps_place else [node])}
    plain = [("", text) for text in _plain(page.body, root, kinds, report)]
    unseen = set(kinds)
    marks, notes = _footnotes(page, unseen)
    title = " ".join(named.text().split()) if (named := page.css_first("head > title")) else ""
    markdown = markup.document(page_parts(root, unseen, marks)) + "".join(
        f"\n\n[^{number}]: {markup.escape(note)}" for number, note in notes.items()
    )
    return Converted(markdown, report, plain, title)


def _plain(body: LexborNode, root: LexborNode, kinds: dict[int, FindingKind], report: Report) -> Iterator[str]:
    """The page's live text, node by node. The rest is reported."""
    todo = [(body, body.mem_id == root.mem_id)]
    while todo:
        node, inside = todo.pop()
        if kind := kinds.get(node.mem_id):
            if kind == "picture" or node.text().strip():
                report.add(kind, "", node.text())
        elif text := (node.text_content or "").strip():
            if not inside:
                report.add("running", "", text)
            elif not (node.parent and _jumps(node.parent) and is_signpost(text)):
                yield text
        elif node.tag not in (*NO_TEXT, "select"):
            children = list(node.iter(include_text=True))
            todo += ((child, inside or child.mem_id == root.mem_id) for child in reversed(children))


def _jumps(node: LexborNode) -> bool:
    return node.tag == "a" and (node.attributes.get("href") or "").startswith("#")


def _footnotes(page: LexborHTMLParser, unseen: set[int]) -> tuple[dict[int, str], dict[int, str]]:
    """The mark to put for each reference, and the notes by number. These are added to `unseen`."""
    links = [link for link in page.css("a[href^='#']") if _NOTE_MARK.fullmatch(link.text().strip())]
    if not links:
        return {}, {}
    targets = {node.attributes.get("id") or node.attributes.get("name"): node for node in page.css("[id], a[name]")}
    marks: dict[int, str] = {}
    numbers: dict[int, int] = {}
    notes: dict[int, str] = {}
    for link in links:
        note = targets.get((link.attributes["href"] or "")[1:])
        while note and note.tag in ("a", "sup", "span"):
            note = note.parent
        is_raised = link.css_first("sup") or (link.parent and link.parent.tag == "sup") or not link.text().isalnum()
        if not note or not is_raised or note.tag not in ("li", "p", "div", "aside", "dd") or _within(link, unseen):
            continue
        if note.mem_id not in numbers:
            if _within(note, unseen) or len(note.text()) > _LONGEST_NOTE:
                continue
            unseen.update(back.mem_id for back in note.css("a[href^='#']") if len(back.text().strip()) < 6)
            numbers[note.mem_id] = len(numbers) + 1
            notes[len(numbers)] = words(page_parts(note, unseen, {})).lstrip("^ ").removeprefix(link.text())
            unseen.add(note.mem_id)
        marks[link.mem_id] = f"[^{numbers[note.mem_id]}]"
    return marks, notes


def _within(node: LexborNode | None, unseen: set[int]) -> bool:
    while node and node.mem_id not in unseen:
        node = node.parent
    return node is not None
