"""What Word shows of a run of text: its characters, and whether they are live."""

from xml.etree.ElementTree import Element

from konkyo.contract.findings import FindingKind
from konkyo.ingest.passages.blocks import TICKED, UNTICKED
from konkyo.ingest.readers.docx_numbering import Styles, W, value
from konkyo.ingest.tables.office import BLACK, ON, WHITE

CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


class Look:
    """A run's settings: its own, over those of its style, over those of its paragraph's style."""

    def __init__(self, run: Element, paragraph_style: str | None, styles: Styles) -> None:
        own = run.find(f"{W}rPr")
        self._settings = styles.run_settings(paragraph_style)
        if own is not None:
            inherited = self._settings | styles.run_settings(value(own, "rStyle"))
            self._settings = inherited | {each.tag: each for each in own}

    def get(self, name: str, attribute: str = "val") -> str:
        found = self._settings.get(W + name)
        return "" if found is None else found.get(W + attribute, "1" if attribute == "val" else "")

    def unseen(self, ground: str) -> FindingKind | None:
        """Why the run is not live, if it is not. `ground` is the colour behind it, if that is known."""
        if self.get("vanish") in ON or self.get("sz") in ("1", "2", "3"):
            return "hidden"
        marker = {"black": BLACK, "white": WHITE, "none": ""}.get(self.get("highlight"), self.get("highlight"))
        ink = self.get("color").upper().replace("AUTO", "")
        shade = BLACK if self.get("shd") == "solid" else self.get("shd", "fill").upper().replace("AUTO", "")
        # Automatic text turns white on dark shading, but not under a highlighter.
        if (ink or BLACK) == marker or (ink and ink == (marker or shade or ground)):
            return "hidden" if ink == WHITE else "covered"
        return "struck" if self.get("strike") in ON or self.get("dstrike") in ON else None


def field_value(start: Element) -> str:
    """The state of a checkbox or list of Word's older forms, which is not among the field's text."""
    if (box := start.find(f"{W}ffData/{W}checkBox")) is not None:
        return f"{TICKED if (value(box, 'checked') or value(box, 'default')) in ON else UNTICKED} "
    if (choices := start.find(f"{W}ffData/{W}ddList")) is not None:
        at = int(value(choices, "result") or value(choices, "default") or 0)
        return "".join(each.get(f"{W}val", "") for each in choices.findall(f"{W}listEntry")[at : at + 1])
    return ""
