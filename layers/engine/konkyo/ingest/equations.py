"""Office's equations, and Word's older EQ fields, written within one line."""

import re
from xml.etree.ElementTree import Element

from konkyo.ingest.passages.parts import fraction, grouped
from konkyo.ingest.tables.office import name_of

_TOKEN = re.compile(r'\\\* ?(?:"[^"]*"|\w+)|\\[a-zA-Z]+(?: ?-?\d+)?|\\.|.', re.DOTALL)


def equation(element: Element) -> str:
    def part(name: str) -> str:
        return "".join(map(equation, element.iterfind(f"{{*}}{name}")))

    def sign(name: str, default: str) -> str:
        given = element.find(f"*/{{*}}{name}")
        return default if given is None else next(iter(given.attrib.values()), "")

    def scripts() -> str:
        return "".join(mark + grouped(text) for mark, name in (("_", "sub"), ("^", "sup")) if (text := part(name)))

    match name_of(element):
        case "t":
            return element.text or ""
        case "del" | "moveFrom":
            return ""
        case "f" if sign("type", "") == "noBar":
            return f"{part('num')}, {part('den')}"
        case "f":
            return fraction(part("num"), part("den"))
        case "sSub" | "sSup" | "sSubSup":
            return f"{part('e')}{scripts()} "
        case "rad":
            return f"{grouped(part('e'))}^(1/{part('deg')})" if part("deg") else f"√{grouped(part('e'))}"
        case "nary":
            return f"{sign('chr', '∫')}{scripts()} {part('e')}"
        case "d":
            return (
                sign("begChr", "(")
                + sign("sepChr", "|").join(map(equation, element.iterfind("{*}e")))
                + sign("endChr", ")")
            )
        case "func":
            return f"{part('fName')} {part('e')}"
        case "limLow" | "limUpp":
            return f"{part('e')}{'_' if name_of(element) == 'limLow' else '^'}{grouped(part('lim'))}"
        case "eqArr" | "mr" | "m" | "oMathPara":
            return (", " if name_of(element) == "mr" else "; ").join(filter(None, map(equation, element)))
    return "".join(map(equation, element))


def eq_field(code: str) -> str:
    r"""Of what follows EQ, such as \f(3,5), or \o\ad(\s\up 9(reading),word) for furigana."""
    calls: list[tuple[str, list[str]]] = [("", [""])]
    switches = ""
    for token in _TOKEN.findall(code):
        if token.startswith("\\*"):
            continue
        if re.match(r"\\[a-zA-Z]", token):
            switches += token.lower()
        elif token == "(":
            calls.append((switches, [""]))
            switches = ""
        elif token == "," and calls[-1][0]:
            calls[-1][1].append("")
        elif token == ")" and len(calls) > 1:
            text = _applied(*calls.pop(), laid_over=calls[-1][0].startswith("\\o"))
            calls[-1][1][-1] += text
        elif not (switches and token.isspace()):
            calls[-1][1][-1] += token.removeprefix("\\")
    return "".join(text for _, terms in calls for text in terms)


def _applied(switches: str, terms: list[str], *, laid_over: bool) -> str:
    terms = [term.strip() for term in terms]
    if switches.startswith("\\f") and len(terms) == 2:
        return fraction(*terms)
    if switches.startswith("\\r"):
        return f"√{grouped(terms[0])}" if len(terms) == 1 else f"{grouped(terms[-1])}^(1/{terms[0]})"
    if switches.startswith("\\s"):
        return "" if laid_over else "^" * ("up" in switches) + "".join(terms)
    if switches.startswith("\\o"):  # A character in a ring or a box, or a word under its reading.
        return "".join(term for term in terms if term not in "○◯□△◇") or terms[0]
    return f"({', '.join(terms)})" if switches[:2] in ("", "\\b") else " ".join(terms)
