"""Word's automatic numbering. A file stores no 第3条 or (2), only the rule for counting them."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from konkyo.ingest.readers.counters import counter_text
from konkyo.ingest.tables.office import WORD

W = f"{{{WORD}}}"
_LEVELS = 9


def value(element: Element | None, path: str) -> str | None:
    """The setting at a path such as "numPr/numId". One that is merely present is "1"."""
    found = None if element is None else element.find("/".join(W + step for step in path.split("/")))
    return None if found is None else found.get(f"{W}val", "1")


class Styles:
    def __init__(self, roots: list[Element]) -> None:
        self._styles = {style.get(f"{W}styleId"): style for root in roots for style in root.iterfind(f"{W}style")}

    def value(self, element: Element, path: str) -> str | None:
        """A paragraph's ("pPr/...") or a run's ("rPr/...") own setting, or else its style's."""
        style = "pPr/pStyle" if path.startswith("p") else "rPr/rStyle"
        return value(element, path) or self._inherited(value(element, style), path)

    def of_paragraph(self, paragraph: Element, path: str) -> str | None:
        return self._inherited(value(paragraph, "pPr/pStyle"), path)

    def name(self, paragraph: Element) -> str:
        return (self.of_paragraph(paragraph, "name") or "").lower()

    def outline_level(self, paragraph: Element) -> int:
        """From 1 for a heading, whatever its style is called. 0 for body text."""
        if level := self.value(paragraph, "pPr/outlineLvl"):
            return (int(level) + 1) % (_LEVELS + 1)
        return int(found[1]) if (found := re.fullmatch("heading ([1-9])", self.name(paragraph))) else 0

    def _inherited(self, style: str | None, path: str) -> str | None:
        found, seen = None, set()
        while found is None and style in self._styles and style not in seen:
            seen.add(style)
            found, style = value(self._styles[style], path), value(self._styles[style], "basedOn")
        return found


class Label(NamedTuple):
    text: str
    level: int
    bullet: bool


class Numbering:
    def __init__(self, roots: list[Element], styles: Styles) -> None:
        self._styles = styles
        self._lists = {each.get(f"{W}numId"): each for root in roots for each in root.iterfind(f"{W}num")}
        schemes = [each for root in roots for each in root.iterfind(f"{W}abstractNum")]
        linked = {value(scheme, "styleLink"): scheme for scheme in schemes if value(scheme, "styleLink")}
        self._schemes = {
            scheme.get(f"{W}abstractNumId"): linked.get(value(scheme, "numStyleLink"), scheme) for scheme in schemes
        }
        # Lists of one scheme count on from each other, unless one is told to start again.
        self._counts: dict[Element, dict[int, int]] = {}
        self._restarted: set[tuple[Element, int]] = set()

    def next(self, paragraph: Element) -> Label | None:
        numbered = self._lists.get(self._styles.value(paragraph, "pPr/numPr/numId"))
        scheme = self._schemes.get(value(numbered, "abstractNumId"))
        if numbered is None or scheme is None:
            return None
        level = self._level(paragraph, scheme)
        overrides = {each.get(f"{W}ilvl"): each for each in numbered.iterfind(f"{W}lvlOverride")}

        def setting(at: int, name: str) -> str | None:
            usual = scheme.find(f"{W}lvl[@{W}ilvl='{at}']")
            return value(overrides.get(str(at)), f"lvl/{name}") or value(usual, name)

        counts = self._counts.setdefault(scheme, {})
        restart = value(overrides.get(str(level)), "startOverride")
        if restart and (numbered, level) not in self._restarted:
            self._restarted.add((numbered, level))
            counts[level] = int(restart) - 1
        for above in range(level):
            counts.setdefault(above, int(setting(above, "start") or 0))
        counts[level] = counts.get(level, int(setting(level, "start") or 0) - 1) + 1
        for below in range(level + 1, _LEVELS):
            # 条 usually run on through the 章: their level restarts after none.
            if level < int(setting(below, "lvlRestart") or _LEVELS):
                counts.pop(below, None)
        if setting(level, "numFmt") == "bullet":
            return Label("", level, bullet=True)

        def counter(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            style = "decimal" if setting(level, "isLgl") in ("1", "true") else setting(at, "numFmt") or "decimal"
            return counter_text(style, counts.get(at, 1))

        return Label(re.sub("%([1-9])", counter, setting(level, "lvlText") or "").strip(), level, bullet=False)

    def _level(self, paragraph: Element, scheme: Element) -> int:
        style = value(paragraph, "pPr/pStyle")
        styled = (
            each.get(f"{W}ilvl") for each in scheme.iterfind(f"{W}lvl") if style and value(each, "pStyle") == style
        )
        level = (
            value(paragraph, "pPr/numPr/ilvl") or next(styled, None) or self._styles.value(paragraph, "pPr/numPr/ilvl")
        )
        return min(int(level or 0), _LEVELS - 1)
