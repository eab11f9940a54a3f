"""Checking an LLM's wording of a passage. Each check stands alone, and the wording goes out only if all pass."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from konkyo.answers.facets import FACETS
from konkyo.answers.mismatch import labels_in
from konkyo.answers.quantities import quantities_in
from konkyo.answers.quotation import Range, sentences_of
from konkyo.base.model import Model
from konkyo.base.text import fold, language_of, tidy
from konkyo.contract.entries import Passage
from konkyo.knowledge.search import in_context
from konkyo.language.sentences import MAX_CHARS, refers_back
from konkyo.language.terms import KANJI, KATAKANA, NUMBER, stem

Flaw = Literal["citation", "quotation", "number", "name", "negation", "qualifier", "omission", "meaning", "length"]

INVENTIONS: frozenset[Flaw] = frozenset({"citation", "quotation", "number", "name", "negation"})
"""These show that the model misread the passage or made something up. The rest only cannot be verified."""
MAX_SENTENCES = 4

Entails = Callable[[str, str], bool]

_QUOTED = re.compile(r'["“]([^"“”]+)["”]|[「『]([^「」『』]+)[」』]|(?<!\w)[‘\']([^‘’\']+)[’\'](?!\w)')
_NUMBER_WORD = re.compile(
    r"\b(?:\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|dozen|half|quarter|double"
    r"|triple|once|twice|first|second|third|last|noon|midnight|today|tomorrow|(?:hour|dai|week|month|year|annual)ly"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july|august"
    r"|(?:septem|octo|novem|decem)ber)s?\b|(?<![\w)])[-−](?=\d)"
)
_NAME = re.compile(
    rf"(?:https?://|www\.)\S*[^\s.,。]|[\w.+-]+@[\w.-]*\w|[{KANJI}]+|[{KATAKANA}]{{2,}}|(?<![A-Za-z])[A-Z][A-Za-z&]*"
)
_OPENERS = frozenset(
    "a an the you your we our it its they their this that these there in on at for to by if when after before with"  # noqa: SIM905
    " each every all no only up however but".split()
)
_OBLIGED = r"な(?:ければ|くては)(?:な|いけ)(?:らない|りません|ない|ません)"
_NEGATION = re.compile(
    r"\b(?:not|no(?! (?:more|less|later|earlier|fewer) )|never|none|neither|nor|nobody|nothing|cannot|without"
    r"|prohibit\w*|forbid\w*|bann?(?:ed|s)?|ineligible|unpaid|unable|disallow\w*|exclud\w*)\b|n['’]t\b"
    r"|ない|なし|なく|なかっ|ません|(?<![必ま])ず(?![れつ])|禁[止じず]|[不非無]|対象外"
)
_QUALIFIERS = [
    re.compile(pattern)
    for pattern in (
        r"\b(?:up to|at most|maximum|no more than|no later than|within)\b|以[内下]|まで|上限|最[大長]|限度",
        r"\b(?:at least|minimum|no less than|or more)\b|以上|最[低短]|少なくとも",
        r"\b(?:(?<!no )more than|over|above|exceed\w*)\b|超",
        r"\b(?:(?<!no )less than|fewer than|under|below)\b|未満",
        r"\b(?:before|prior to|in advance|until)\b|前|あらかじめ",
        r"\b(?:after|since)\b|後|以降",
        r"\b(?:only|solely)\b|のみ|だけ|に限",
        r"\b(?:except|unless|however|but)\b|ただし|但し|除[くきい]|以外",
        r"\b(?:if|when|where|provided|subject to|as long as)\b|場合|とき|[れけ]ば|たら",
        r"\b(?:must|shall|required?|needs? to|ha(?:ve|s) to)\b|義務|必要|必須",
        r"\b(?:should|recommend\w*|encourag\w*)\b|べき|望まし|努め",
        r"\b(?:may|can|cannot|might|could|allowed|permitted)\b|でき|可|ことがあ|こともあ|よい|かもしれ",
        r"\b(?:about|around|approximately|usually|normally|generally|typically)\b|約|程度|原則|通常",
        r"\bor\b|また[はも]|又は|もしくは|若しくは",
    )
]
_WORD = re.compile(rf"([a-z]{{2,}}|[{KANJI}{KATAKANA}]+)(から|[がはをにへの])?")
_VOICE = re.compile(r"\b(?:by|from)\b|[かがさたなばまらわ][れせ]")
_DENYING_END = re.compile(r"(?:[しり]?ません|[しら]?ない)(?=。|$)")
_INFLECTION = re.compile(
    r"(?:(?:もの)?と(?:する|します)|と(?:なる|なります)|する|します|です|である|だ|り?ます|る)(?=。|$)"
    r"|\b(?:an?|the|is|are)\b|[\s。、]|[.,](?!\d)"
)


class Sentence(Model):
    text: str
    passage: int
    quote: str


def statements_in(content: str, quoted: Range) -> list[Range]:
    """The parts of a quotation that can each be reworded alone. A list or a table has only the one."""
    start, end = quoted
    if "\n" in content[start:end].strip():
        return [quoted]
    found: list[Range] = []
    for first, last in ((start + first, start + last) for first, last in sentences_of(content[start:end])):
        found.append((found.pop()[0] if found and refers_back(content[first:last]) else first, last))
    return found


def joined(sentences: Sequence[Sentence]) -> str:
    texts = [" ".join(sentence.text.split()) for sentence in sentences]
    return ("" if language_of("".join(texts)) == "ja" else " ").join(texts)


def flaws_in(
    sentences: Sequence[Sentence], passage: Passage, quoted: Range, answer: Range, entails: Entails
) -> set[Flaw]:
    """`quoted` is what would be sent in the wording's place, and `answer` the words in it that answer."""
    if len(sentences) > MAX_SENTENCES or len(joined(sentences)) > MAX_CHARS:
        return {"length"}
    content, parts = passage.content, statements_in(passage.content, quoted)
    cited: dict[Range, list[Sentence]] = {}
    for sentence in sentences:
        if not (quote := sentence.quote.strip()) or quote not in content:
            return {"citation"}
        if (at := content.find(quote, *quoted)) < 0:
            return {"meaning"}
        touched = _touching(parts, (at, at + len(quote)))
        cited.setdefault((touched[0][0], touched[-1][1]), []).append(sentence)
    pairs = [(joined(said), content[slice(*at)].strip()) for at, said in cited.items()]
    flaws = {flaw for text, source in pairs for flaw in _by_code(text, source, "\n".join(passage.headings))}
    if not {part for at in cited for part in _touching(parts, at)}.issuperset(_touching(parts, answer)):
        flaws.add("omission")
    if not flaws and not all(_means_the_same(text, source, passage, entails) for text, source in pairs):
        flaws.add("meaning")
    return flaws


def _touching(parts: list[Range], span: Range) -> list[Range]:
    return [part for part in parts if part[0] < span[1] and span[0] < part[1]]


def _by_code(text: str, source: str, headings: str) -> Iterator[Flaw]:
    known = f"{headings}\n{source}"
    if any("".join(groups) not in known for groups in _QUOTED.findall(text)):
        yield "quotation"
    if not _figures(text) <= _figures(known) or not set(quantities_in(text)) <= set(quantities_in(known)):
        yield "number"
    if not all(_holds(known, name) for name in _names(text)) or not labels_in(tidy(text)) <= labels_in(tidy(known)):
        yield "name"
    if (ours := _negations(text)) != (theirs := _negations(source)):
        yield "qualifier" if ours and theirs else "negation"
    if _qualifiers(text) != _qualifiers(source):
        yield "qualifier"
    narrowing = (facet.found_in(source).keys() <= facet.found_in(text).keys() for facet in FACETS)
    if not (_figures(source) <= _figures(text) and labels_in(tidy(source)) <= labels_in(tidy(text)) and all(narrowing)):
        yield "omission"


def _means_the_same(text: str, source: str, passage: Passage, entails: Entails) -> bool:
    """The right numbers and names may still be joined up wrongly. A list or a table is always quoted."""
    if "\n" in source:
        return False
    if _uninflected(text) == _uninflected(source):
        return True
    # An entailment model is poor at telling what a negation or one of two numbers goes with, and across languages.
    if _negations(source) or len(_figures(source)) > 1 or language_of(text) != language_of(source):
        return False
    # It also takes "A is the capital of B" for "B is the capital of A".
    if not _keeps_roles(text, source):
        return False
    # Both ways: one that drops a condition still follows from the source, as far as such a model can tell.
    return entails(in_context(passage, source), text) and entails(text, source)


def _keeps_roles(text: str, source: str) -> bool:
    """Who does what to whom: shared words keep their order and their particles, and the voice is the same."""
    ours, theirs = (
        [(stem(word), particle.replace("は", "が")) for word, particle in _WORD.findall(_uninflected(each, " "))]
        for each in (text, source)
    )
    shared = {word for word, _ in ours} & {word for word, _ in theirs}
    in_order = [each for each in ours if each[0] in shared] == [each for each in theirs if each[0] in shared]
    return in_order and _VOICE.findall(fold(text)) == _VOICE.findall(fold(source))


def _uninflected(text: str, gap: str = "") -> str:
    return _INFLECTION.sub(gap, _DENYING_END.sub("ぬ", fold(text)))


def _negations(text: str) -> int:
    return len(_NEGATION.findall(re.sub(_OBLIGED, "", fold(text))))


def _figures(text: str) -> set[str]:
    """Each as its value, so that "ten" and 10, or 3万 and 30,000, are one figure."""
    quantities = quantities_in(text)
    # An article's number is no quantity, and past 15 digits a quantity is rounded.
    others = re.findall(rf"第(\d+)|(\d+)[条項号章]|(?=[\d,.]{{16}})({NUMBER})", fold(text))
    return {*(each.value for each in quantities), *map("".join, others), *_NUMBER_WORD.findall(fold(text))}


def _names(text: str) -> set[str]:
    """Japanese does not mark its names, so every word in kanji or katakana counts as one."""
    return {fold(name) for name in _NAME.findall(tidy(text))} - _OPENERS


def _holds(text: str, name: str) -> bool:
    return (
        re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])" if name.isascii() else re.escape(name), fold(text))
        is not None
    )


def _qualifiers(text: str) -> list[bool]:
    folded = re.sub(_OBLIGED, "必須", fold(text))
    return [bool(pattern.search(folded)) for pattern in _QUALIFIERS]
