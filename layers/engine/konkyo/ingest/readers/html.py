"""Web pages."""

import re
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from konkyo.contract.entries import Entry
from konkyo.ingest.readers.documents import converted_entries
from konkyo.ingest.readers.html_markdown import to_markdown
from konkyo.ingest.report import Report
from konkyo.ingest.tables import decode
from konkyo.ingest.tables.confined import confined

_HARMLESS_BYTES = 100_000
_UNSEEN = (
    "script, style, template, noscript, iframe, object, svg, canvas, audio, video, select, textarea, rp, "
    "dialog:not([open]), nav, [role=navigation], [role=search], "
    "[hidden]:not([hidden=until-found]):not([role=tabpanel]):not([role=region])"
)
_HIDES = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all"
    r"|(?:opacity|font-size)\s*:\s*0(?:\.0*)?[a-z%]*\s*(?:[;!]|$)|(?:left|top|text-indent)\s*:\s*-\d{4})",
    re.IGNORECASE,
)


def read(name: str, data: bytes, report: Report) -> list[Entry]:
    # A site is many small pages, and a process for each would take longer than reading them.
    title, markdown = _convert(name, data) if len(data) < _HARMLESS_BYTES else confined(_convert, name, data)
    return converted_entries(name, markdown, title)


def _convert(name: str, data: bytes) -> tuple[str, str]:
    page = LexborHTMLParser(decode(name, data))
    title = " ".join(node.text().split()) if (node := page.css_first("head > title")) else ""
    unseen: list[LexborNode] = page.css(_UNSEEN)
    unseen += (node for node in page.css("[style]") if _HIDES.search(node.attributes["style"] or ""))
    for style in page.css("style:not([media=print])"):
        for selector in _hiding_selectors(style.text()):
            with suppress(SelectolaxError):
                unseen += page.css(selector)
    shown = page.css("main, [role=main]")
    root = shown[0] if len(shown) == 1 else page.body
    return title, to_markdown(name, root, {node.mem_id for node in unseen}) if root else ""


def _hiding_selectors(css: str) -> list[str]:
    """Rules inside @media hold only for some screens, or for paper."""
    selectors, depth, selector = [], 0, ""
    for text, brace in re.findall(r"([^{}]*)([{}]|$)", re.sub(r"/\*.*?(?:\*/|$)", "", css, flags=re.DOTALL)):
        if brace == "{":
            depth, selector = depth + 1, text.rpartition(";")[2].strip()
        else:
            if depth == 1 and "::" not in selector and _HIDES.search(text.strip()):
                selectors.append(selector)
            depth = max(0, depth - 1)
    return selectors
