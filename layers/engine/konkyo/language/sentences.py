"""Where text may be cut, and what must stay together."""

import re
import unicodedata
from collections.abc import Iterator

MAX_CHARS = 600

_CLOSERS = "\"'”’)）」』]"
_BOUNDARY = re.compile(r"[（「『]|[）」』]|[。！？]|．(?![0-9０-９])|[.!?][\"'”’)\]]{0,3}(?=\s+[^\sa-z])|\n")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Nos?|Art|Sec|Fig|Vol|Inc|Ltd|Co|Corp|Dept|Gen|Gov|Rev|approx|vs?|cf|ca?"
    r"|p|pp|e\.g|i\.e|[ap]\.m|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)|(?:^|\n)\s{0,8}\d{1,3})\Z"
)
_PROVISO = re.compile(
    r"\s*[(（]?(?:ただし|但し|但、|なお(?!す)|尚[、，]|もっとも[、，]|※|注[)）:：]|前[^。]{0,20}(?:かかわらず|関わらず|拘わらず|よらず)"
    r"|(?:however|except|exceptions?:|unless|but|provided,? (?:that|however)|notwithstanding|that said|note:|note that"
    r"|this does(?: not|n['’]t) apply)(?![a-z]))",
    re.IGNORECASE,
)
_ANNOUNCES = re.compile(r"[:：]\s*$|次[のにに各表]|以下[のに]|下[記表]|\b(?:following|follows|below)\b", re.IGNORECASE)
_REFERS_BACK = re.compile(r"\s*(?:(?:This|That|These|Those|It|They|He|She|Such|Otherwise)\b|[こそ](?:の|れ)|同[じ様])")
_CITES_EARLIER = re.compile(
    r"前[項条号]|前各[項号]|(?<!条)第(?P<number>[1-9１-９一二三四五])項"
    r"|\b(?:such (?!as\b)[a-z]|(?:preceding|previous) (?:paragraph|section))",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(
    r"(?:^|\n)\W{0,3}(?:(?:worked |an |for )?examples?\b|for instance|e\.g\.|例えば|たとえば|(?:計算|具体)?例(?!外))",
    re.IGNORECASE,
)
_NUMBER_OF_HEADING = re.compile(
    r"^(?:第[\d一二三四五六七八九十]{1,6}[条章節](?:の\d{1,3})?|\d[\d.]{0,9}[.)]?(?= ))\s{0,3}"
)
_LONGEST_ASIDE = 200


def ends_sentence(text: str) -> bool:
    return text.rstrip().rstrip(_CLOSERS).endswith(("。", "．", ".", "!", "?", "！", "？"))


def is_proviso(text: str) -> bool:
    return _PROVISO.match(text) is not None


def refers_back(text: str) -> bool:
    return _REFERS_BACK.match(text) is not None


def is_example(text: str) -> bool:
    """Whether a line of it opens a worked example, whose figures are made up."""
    return _EXAMPLE.search(text) is not None


def cites_earlier(text: str) -> bool:
    """Whether it depends on the paragraph before it."""
    return _CITES_EARLIER.search(text) is not None


def cited_paragraph(text: str) -> int | None:
    """The 1 of 第1項."""
    found = _CITES_EARLIER.search(text)
    return int(unicodedata.numeric(found["number"])) if found and found["number"] else None


def without_number(heading: str) -> str:
    """第12条（休日） and "3.1 Holidays" are about holidays."""
    title = _NUMBER_OF_HEADING.sub("", heading)
    return (title[1:-1] if title[:1] in "（(" and title[-1:] in "）)" else title) or heading


def announces(text: str) -> bool:
    """Whether the text points to a list or table after it."""
    return _ANNOUNCES.search(text) is not None


def statements(text: str) -> list[str]:
    """Sentences, each with the provisos after it, and none over MAX_CHARS. Joined, they give the text back."""
    found: list[str] = []
    for sentence in sentences(text):
        if found and (is_proviso(sentence) or sentence.isspace()) and len(found[-1]) + len(sentence) <= MAX_CHARS:
            found[-1] += sentence
        else:
            found += _clauses(sentence)
    return found


def sentences(text: str) -> Iterator[str]:
    start = aside_until = 0
    for mark in _BOUNDARY.finditer(text):
        at = mark.start()
        if mark[0] in "（「『":
            # 「以下「会社」という。）は」 goes on after its 。; a bracket never closed must not hide every later one.
            closer = "）」』"["（「『".index(mark[0])]
            aside_until = max(aside_until, text.find(closer, at, at + _LONGEST_ASIDE))
        elif mark[0] in "）」』" or at < aside_until or text.startswith(")", mark.end()):
            continue
        elif mark[0][0] not in ".．" or not _ABBREVIATION.search(text, max(at - 8, 0), at):
            yield text[start : mark.end()]
            start = mark.end()
    if start < len(text):
        yield text[start:]


def _clauses(sentence: str) -> Iterator[str]:
    start = 0
    while len(sentence) - start > MAX_CHARS:
        window = (start + MAX_CHARS // 3, start + MAX_CHARS)
        pauses = (sentence.rfind(pause, *window) for pause in (" | ", "; ", "；", "、", "，", ", ", " ", "　"))
        end = next((at + 1 for at in pauses if at >= 0), start + MAX_CHARS)
        yield sentence[start:end]
        start = end
    yield sentence[start:]
