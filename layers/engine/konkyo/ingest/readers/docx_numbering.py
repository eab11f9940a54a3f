"""Word's automatic numbering. A file stores no 第3条 or (2), only the rule for counting them."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from konkyo.ingest.passages.counters import counter_text
from konkyo.ingest.tables.office import BLACK, WORD

W = f"{{{WORD}}}"
_LEVELS = 9


def value(element: Element | None, path: str) -> str | None:
    """The setting at a path such as "numPr/numId". One that is merely present is "1"."""
    for step in path.split("/"):
        element = None if element is None else element.find(W + step)
    return None if element is None else element.get(f"{W}val", "1")


def shade_of(settings: Element | None) -> str:
    shading = None if settings is None else settings.find(f"{W}shd")
    if shading is None:
        return ""
    if shading.get(f"{W}val") == "solid":
        return shading.get(f"{W}color", "auto").upper().replace("AUTO", BLACK)
    return shading.get(f"{W}fill", "auto").upper().replace("AUTO", "")


class Styles:
    def __init__(self, roots: list[Element]) -> None:
        self._styles = {style.get(f"{W}styleId"): style for root in roots for style in root.iterfind(f"{W}style")}
        self._run_settings: dict[str | None, dict[str, Element]] = {}

    def value(self, paragraph: Element, path: str) -> str | None:
        """A paragraph's own setting, or else its style's."""
        sources = (paragraph, *self._lineage(value(paragraph, "pPr/pStyle")))
        return next(filter(None, (value(source, path) for source in sources)), None)

    def name(self, paragraph: Element) -> str:
        return (self.value(paragraph, "name") or "").lower()

    def shade(self, paragraph: Element) -> str:
        sources = (paragraph, *self._lineage(value(paragraph, "pPr/pStyle")))
        return next(filter(None, (shade_of(source.find(f"{W}pPr")) for source in sources)), "")

    def has(self, style: str | None, path: str) -> bool:
        return any(each.find(path) is not None for each in self._lineage(style))

    def run_settings(self, style: str | None) -> dict[str, Element]:
        if style not in self._run_settings:
            given = (setting for each in reversed(self._lineage(style)) for setting in each.iterfind(f"{W}rPr/*"))
            self._run_settings[style] = {setting.tag: setting for setting in given}
        return self._run_settings[style]

    def outline_level(self, paragraph: Element) -> int:
        """From 1 for a heading, whatever its style is called. 0 for body text."""
        if level := self.value(paragraph, "pPr/outlineLvl"):
            return (int(level) + 1) % (_LEVELS + 1)
        return int(found[1]) if (found := re.fullmatch("heading ([1-9])", self.name(paragraph))) else 0

    def _lineage(self, style: str | None) -> list[Element]:
        """A style, then those that it is based on."""
        found: dict[str, Element] = {}
        while style and style in self._styles and style not in found:
            found[style] = self._styles[style]
            style = value(found[style], "basedOn")
        return list(found.values())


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
