"""Make a reply or a follow-up into a question that stands alone."""

import re

from konkyo.answers.concepts import WEAK, concepts_of
from konkyo.answers.facets import FACETS
from konkyo.answers.quantities import wants_of
from konkyo.base.text import language_of
from konkyo.language.terms import keys

# Each follow-up can lengthen the question, so a long chain of them must stop somewhere.
_LONGEST_CARRIED = 300
_OPENER = re.compile(
    r"(?:(?:and|ok|okay|so|but|then),? )*(?:what about|how about|what if|same for)\b|(?:and|also)\b"
    r"|(?:それでは|それじゃあ?|じゃあ?|では|ちなみに|あと|なら)[、 ]?",
    re.IGNORECASE,
)
_SELF = re.compile(r"^(?:i(?:['’]?m| am| work| mean)|it['’]?s|it is)(?: an?\b)? |^(?:私|わたし|自分)は", re.IGNORECASE)
_CLOSER = re.compile(
    r"(?:の場合|のとき|の方|について)?(?:だと|なら|では|は|も|です|でお願いします)?(?:どう(?:です|なります)?か?)?[?.!。\s]*$"
)
_CLAUSE = re.compile(
    r"\b(?:what|when|where|who|why|how|which|can|do|does|is|are)\b|何|いつ|いくら|どこ|誰|どの|どれ|[はがを].|[かるい]$",
    re.IGNORECASE,
)
_PRONOUN = re.compile(r"\b(?:it|its|that|them|those|they)\b|それ|その", re.IGNORECASE)
_PREPOSITION = re.compile(r"(for|in|on|at|during|after|to|of|with|per) ", re.IGNORECASE)
# 営業時間は? and 返品の期限は? name both a subject and what is asked of it.
_SUBJECT_AND_ASPECT = re.compile(r".{2,}(?:時間|期間|期限|方法|手順|場所|料金|番号|[月年]額|[日先])は\W*")
_NUMBERED = re.compile(r"(?!(?:in|for|on|at|after)\b)\b([A-Za-z]{3,}|[ァ-ヴー一-鿿]{2,}) ?\d{1,3}(?!\d)")
_STAFF = re.compile(r"^ (?:employees?|staff|workers?)\b", re.IGNORECASE)
_LABEL = r"(?<![A-Za-z0-9])(?:[A-HJ-Z]\d*|(?:19|20)\d\d)(?![A-Za-z0-9])"


def resolve(text: str, previous: str, *, asked_back: bool) -> str | None:
    """None if the text is a new question."""
    topic = [concept.word for concept in concepts_of(previous) if concept.weight > WEAK]
    if not topic or len(previous) > _LONGEST_CARRIED:
        return None
    opener = _OPENER.match(text)
    rest = text[opener.end() :].strip() if opener else text
    fragment = _CLOSER.sub("", _SELF.sub("", rest), count=1)
    named = concepts_of(fragment)
    if named and not _CLAUSE.search(fragment):
        if swapped := _swap(fragment, previous):
            return swapped
        if not opener and _SUBJECT_AND_ASPECT.fullmatch(text):
            return None
        if asked_back or any(facet.found_in(fragment) for facet in FACETS):
            return _narrow(fragment, previous)
        if opener or _PREPOSITION.match(fragment) or (len(named) == 1 and language_of(text) == "ja"):
            return _change_subject(fragment, previous, topic)
    if _PRONOUN.search(rest) and sum(concept.weight for concept in named) < 3:
        subject = topic[:2]
        if language_of(previous) == "ja":
            return _PRONOUN.sub(lambda found: "の".join(subject) + ("の" if found[0] == "その" else ""), rest, count=1)
        return _PRONOUN.sub(lambda _: " ".join(subject), rest, count=1)
    return None


def _swap(fragment: str, previous: str) -> str | None:
    """Puts the fragment in the place of the same kind of thing: contractors for interns, 製品B for 製品A."""
    if numbered := _NUMBERED.search(fragment):
        same = re.search(rf"{re.escape(numbered[1])} ?\d+", previous, re.IGNORECASE) or _NUMBERED.search(previous)
        if same and numbered[0] == fragment.removeprefix("the "):
            return previous[: same.start()] + numbered[0] + previous[same.end() :]
    for pattern in (*(facet.values for facet in FACETS), re.compile(_LABEL)):
        new = pattern.search(fragment)
        for old in pattern.finditer(previous) if new else ():
            if new and old[0].isdigit() == new[0].isdigit():
                # "Contractors" takes the place of "full-time employees", not of "full-time".
                after = _STAFF.sub("", previous[old.end() :]) if new[0].endswith("s") else previous[old.end() :]
                question = previous[: old.start()] + new[0] + after
                kept = set(keys(question))
                whole = all(kept.issuperset(keys(concept.word)) for concept in concepts_of(fragment))
                return question if whole else _narrow(fragment, question)
    return None


def _narrow(fragment: str, previous: str) -> str:
    if language_of(previous) == "ja":
        return f"{fragment}の{previous}"
    return f"{previous.rstrip('?. ')} {fragment if _PREPOSITION.match(fragment) else f'for {fragment}'}?"


def _change_subject(fragment: str, previous: str, topic: list[str]) -> str:
    if language_of(previous) == "ja":
        owner, joined, asked = previous.partition("の")
        if joined and wants_of(f"{fragment}は?") != "other":
            return f"{owner}の{fragment}は?"
        if joined:
            return f"{fragment}の{asked}"
        return re.sub("^.+?(?=[はをが]|って)|^.+", lambda _: fragment, previous, count=1)
    preposition = _PREPOSITION.match(fragment)
    bare = fragment[preposition.end() :] if preposition else fragment
    words = bare.split()
    # "the premium plan" takes the place of "the basic plan".
    if len(words) > 1 and (old := re.search(rf"(?:the )?[\w-]+ {re.escape(words[-1])}\b", previous, re.IGNORECASE)):
        return previous[: old.start()] + bare + previous[old.end() :]
    if preposition:
        old = re.search(rf"\b{preposition[1]} (?:the |an? )?[\w-]+(?: [A-Z][\w-]*)*", previous)
        return previous[: old.start()] + fragment + previous[old.end() :] if old else _narrow(fragment, previous)
    subject = next((word for word in topic if word[0].isupper() and not previous.startswith(word)), topic[0])
    return previous.replace(subject, bare, 1) if subject in previous else _narrow(bare, previous)
