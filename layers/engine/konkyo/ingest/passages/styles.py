"""What a tag or a style does to the text that it is given to."""

import re

from konkyo.contract.findings import FindingKind

_TAGS = (
    "a abbr article aside b big blockquote body br caption center cite code col colgroup dd del details div dl dt em "
    "figcaption figure font footer h1 h2 h3 h4 h5 h6 head header hr html i iframe img input ins kbd li link main mark "
    "meta nav ol p picture pre q rb rp rt ruby s script section small source span strike strong style sub summary sup "
    "table tbody td tfoot th thead title tr tt u ul video wbr"
)
HTML_TAGS = frozenset(_TAGS.split())
"""Anything else in angle brackets, such as <your name>, is the author's text."""
STRIKING = ("del", "s", "strike")
VOID = frozenset({"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"})
WHITE = "#ffffff"
_ZERO = re.compile(r"0(?:\.0*)?[a-z%]*")
_COLOURS = {"white": WHITE, "black": "#000000", "rgb(255,255,255)": WHITE, "rgb(0,0,0)": "#000000"}

Style = dict[str, str]


def declarations(css: str) -> Style:
    pairs = (each.lower().replace("!important", "").partition(":") for each in css.split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value}


def effect(style: Style) -> FindingKind | None:
    """Why text in this style is not live, if it is not."""
    flat = any(_ZERO.fullmatch(style.get(name, "")) for name in ("height", "max-height"))
    if (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or style.get("mso-hide") == "all"
        or any(_ZERO.fullmatch(style.get(name, "")) for name in ("opacity", "font-size"))
        or any(re.match(r"-\d{4}", style.get(name, "")) for name in ("left", "top", "text-indent"))
        or (flat and "hidden" in (style.get("overflow"), style.get("overflow-y")))
    ):
        return "hidden"
    if (ink := colour(style.get("color", ""))) and ink == _background(style) != "inherit":
        return "covered"
    return "struck" if any("line-through" in style.get(f"text-decoration{end}", "") for end in ("", "-line")) else None


def shade(style: Style) -> str:
    """Its background, unless that is like the page's."""
    return "" if (found := _background(style)) in (WHITE, "none", "transparent", "inherit") else found


def colour(value: str) -> str:
    value = value.replace(" ", "")
    return (
        "#" + "".join(2 * digit for digit in value[1:]) if re.fullmatch("#...", value) else _COLOURS.get(value, value)
    )


def _background(style: Style) -> str:
    return colour(style.get("background-color") or style.get("background", ""))
