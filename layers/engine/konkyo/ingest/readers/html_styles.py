"""Which elements of a web page its own styles hide or strike out, and which of those a click would open."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from konkyo.contract.findings import FindingKind
from konkyo.ingest.passages.styles import STRIKING, WHITE, Style, colour, declarations, effect

_OF_INTEREST = re.compile(
    "display|visibility|mso-hide|opacity|font-size|left|top|indent|height|overflow|color|background|text-dec"
)
_CONTROLS = (
    "button, summary, label[for], [onclick], [aria-expanded], [aria-controls], [data-toggle], [data-bs-toggle], "
    "[role=button], [role=tab], a[href='#'], a[href^=javascript]"
)
_POINTERS = ("aria-controls", "data-target", "data-bs-target", "href")
_LONGEST_CONTROL = 200


def styled_away(page: LexborHTMLParser) -> Iterator[tuple[LexborNode, FindingKind]]:
    rules = [rule for sheet in page.css("style:not([media=print])") for rule in _rules(sheet.text())]
    nodes: dict[int, LexborNode] = {}
    styles: defaultdict[int, Style] = defaultdict(dict)
    defaults = [
        (", ".join(STRIKING), {"text-decoration": "line-through"}),
        ("[hidden]:not([hidden=until-found]), dialog:not([open])", {"display": "none"}),
    ]
    for selector, style in (*defaults, *sorted(rules, key=lambda rule: _weight(rule[0]))):
        with suppress(SelectolaxError):
            for node in page.css(selector):
                nodes[node.mem_id] = node
                styles[node.mem_id].update(style)
    for node in page.css("[style], font[color]"):
        nodes[node.mem_id] = node
        given = node.attributes
        styles[node.mem_id].update(declarations(f"color:{given.get('color') or ''};{given.get('style') or ''}"))
    painted = page.css_first("link[rel=stylesheet], [bgcolor], [background]") or any(
        name.startswith("background") for style in styles.values() for name in style
    )
    openers = _Openers(page, [selector for selector, style in rules if style.get("display", "none") != "none"])
    for key, style in styles.items():
        kind = "struck" if nodes[key].tag in STRIKING else effect(style)
        if not kind and not painted and colour(style.get("color", "")) == WHITE:
            yield nodes[key], "hidden"
        elif kind and not (kind == "hidden" and openers.open(nodes[key])):
            yield nodes[key], kind


def _rules(css: str) -> Iterator[tuple[str, Style]]:
    """Rules inside @media hold only for some screens, or for paper."""
    depth, selectors = 0, ""
    css = re.sub(r"/\*.*?(?:\*/|$)|<!--|-->", "", css, flags=re.DOTALL)
    for text, brace in re.findall(r"([^{}]*+)([{}]|$)", css):
        if brace == "{":
            depth, selectors = depth + 1, text.rpartition(";")[2].strip()
            continue
        if depth == 1 and _OF_INTEREST.search(text.lower()):
            each = [selectors] if "(" in selectors else selectors.split(",")
            yield from ((one, declarations(text)) for one in each if not re.search("::|:before|:after", one))
        depth = max(0, depth - 1)


def _weight(selector: str) -> tuple[int, int]:
    return selector.count("#"), len(re.findall(r"[.\[:]", selector))


class _Openers:
    """Text that is merely hidden may be a draft or a secret, so there must be something to click."""

    def __init__(self, page: LexborHTMLParser, showing: list[str]) -> None:
        self._controls: set[int] = set()
        self._targets: dict[str, LexborNode] = {}
        for node in page.css(_CONTROLS):
            self._controls.add(node.mem_id)
            if node.parent and len(node.text()) * 2 > len(_short_text(node.parent)) > 0:
                self._controls.add(node.parent.mem_id)
            for pointer in _POINTERS:
                if target := (node.attributes.get(pointer) or "").removeprefix("#"):
                    self._targets[target] = node
        self._shown = {
            name for selector in showing for name in re.findall(r"[\w-]+", re.split(r"[\s>+~]", selector.strip())[-1])
        }
        self._scripted = page.css_first("script") is not None

    def open(self, node: LexborNode) -> bool:
        given = node.attributes
        above = _sibling(node, "prev")
        if control := self._targets.get(given.get("id") or ""):
            if not (above and above.mem_id in self._controls):  # A tab: its name is not above its panel.
                node.attrs["role"], node.attrs["aria-label"] = "tabpanel", _short_text(control)
            return True
        if given.get("role") in ("tabpanel", "region"):
            return True
        if not above or not (label := _short_text(above)):
            return False
        if above.mem_id in self._controls:
            return True
        # If another answer follows, this is the old one.
        if (below := _sibling(node, "next")) and below.tag == node.tag and _kind(below) != _kind(above):
            return False
        has_rule = not self._shown.isdisjoint((given.get("class") or node.tag or "").split())
        asks = above.tag == "dt" or label.endswith(("?", "？", "か。", "か"))
        return (asks and (has_rule or self._scripted)) or (has_rule and bool(re.fullmatch(r"h\d", above.tag or "")))


def _kind(node: LexborNode) -> tuple[str | None, str | None]:
    return node.tag, node.attributes.get("class")


def _short_text(node: LexborNode) -> str:
    """Its text, unless that is too long for something to click. No more of it is read than that."""
    text = ""
    for count, inner in enumerate(node.traverse(include_text=True)):
        if len(text := text + (inner.text_content or "").strip()) > _LONGEST_CONTROL or count > _LONGEST_CONTROL:
            return ""
    return text


def _sibling(node: LexborNode, side: str) -> LexborNode | None:
    found: LexborNode | None = getattr(node, side)
    while found and (not found.is_element_node or found.tag in ("input", "br")):
        found = getattr(found, side)
    return found
