"""How a second good passage stands to the best: it disagrees, or it covers another case, or neither."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from konkyo.answers.concepts import concepts_of
from konkyo.answers.coverage import COVERED, bag, presence
from konkyo.answers.facets import FACETS
from konkyo.answers.intent import Intent
from konkyo.answers.mismatch import labels_in
from konkyo.answers.quantities import Quantity, answering_quantities, holds_kind, quantities_in
from konkyo.base.model import Model
from konkyo.base.text import fold, tidy
from konkyo.contract.entries import Passage
from konkyo.language.terms import HIRAGANA, KANJI, KATAKANA

_NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|prohibited|forbidden|banned|ineligible)\b|n['’]t\b|禁止|禁じ|不可|不要|(?<!なら)(?<!いけ)ない[。\s]*$"
    r"|(?<!なり)ません|てはな[らり]"
)
_WORD = re.compile(rf"[\d.,:]*\d|[{KANJI}]+|[{KATAKANA}]+|[{HIRAGANA}]+|[A-Za-zÀ-ɏ]+")
_SAME_FRAME = 0.6


class Claim(NamedTuple):
    passage: Passage
    sentence: str

    @property
    def scoped(self) -> str:
        return tidy("\n".join((*self.passage.headings, self.sentence)))


class Choice(Model):
    """A fact that the asker must give, because each of its values has its own answer."""

    fact: str
    """Empty if only its values are known."""
    values: tuple[str, ...]


def choice_between(intent: Intent, best: Claim, other: Claim) -> Choice | None:
    if not (
        _values_differ(intent, best, other)
        or (_polarity_differs(best, other) and min(_shared_words(best, other)) >= 0.4)
    ):
        return None
    for facet in FACETS:
        ours, theirs = (facet.found_in(tidy(each.sentence)) or facet.found_in(each.scoped) for each in (best, other))
        if ours and theirs and ours.keys().isdisjoint(theirs) and not facet.found_in(intent.question):
            return Choice(fact=facet.name[intent.language], values=(*ours.values(), *theirs.values()))
    slot = _slot(best.sentence, other.sentence)
    if slot and not any(bag(word) <= bag(intent.question) for word in slot):
        return Choice(fact="", values=slot)
    return None


def disagree(intent: Intent, best: Claim, other: Claim, *, both_answer: bool) -> bool:
    """`both_answer`: there are other grounds than their shared words to think that both answer the question."""
    shared = _shared_words(best, other)
    if best.passage.entry_id == other.passage.entry_id and min(shared) < 0.8:
        # One document that gives two figures in different words is nearly always speaking of two things.
        return False
    if _about_different_things(intent, best, other):
        return False
    if _values_differ(intent, best, other):
        return max(shared) >= 0.4 or (both_answer and holds_kind(intent.wants, "") is not None)
    if _polarity_differs(best, other):
        return max(shared) >= 0.75 and min(shared) >= 0.5
    slot = _slot(best.sentence, other.sentence)
    return intent.wants != "yes_no" and slot is not None and not any(bag(word) <= bag(intent.question) for word in slot)


def _about_different_things(intent: Intent, best: Claim, other: Claim) -> bool:
    if labels_in(tidy(best.sentence)) != labels_in(tidy(other.sentence)):
        return True
    # A position can be the answer to "who", and is then no sign of another case.
    return intent.wants != "person" and any(
        facet.found_in(best.scoped).keys() != facet.found_in(other.scoped).keys() for facet in FACETS
    )


def _values_differ(intent: Intent, best: Claim, other: Claim) -> bool:
    given = set(quantities_in(intent.question))
    ours, theirs = (set(answering_quantities(intent.wants, each.sentence)) - given for each in (best, other))
    ours, theirs = {_comparable(each) for each in ours}, {_comparable(each) for each in theirs}
    return not {each.unit for each in ours - theirs}.isdisjoint(each.unit for each in theirs - ours)


def _comparable(quantity: Quantity) -> Quantity:
    """Two weeks is 14 days, and disagrees with 30 days."""
    unit, factor = {"week": ("day", 7), "month": ("day", 30), "year": ("day", 360), "hour": ("minute", 60)}.get(
        quantity.unit, ("", 0)
    )
    if not factor or not quantity.value[0].isdigit():
        return quantity
    return Quantity(f"{float(quantity.value) * factor:.15g}", unit)


def _polarity_differs(best: Claim, other: Claim) -> bool:
    return bool(_NEGATION.search(fold(best.sentence))) != bool(_NEGATION.search(fold(other.sentence)))


def _shared_words(best: Claim, other: Claim) -> list[float]:
    """For each claim, the share of its words that the other has too."""
    shares = []
    for one, two in ((best, other), (other, best)):
        words = [
            concept
            for concept in concepts_of(_NEGATION.sub(" ", fold(one.sentence)))
            if concept.weight == 1 and not concept.word[0].isdigit()
        ]
        shares.append(sum(presence(word, bag(two.scoped)) >= COVERED for word in words) / max(len(words), 1))
    return shares


def _slot(ours: str, theirs: str) -> tuple[str, str] | None:
    """The words that differ, if two sentences are the same apart from their figures and one name."""
    ours, theirs = tidy(ours), tidy(theirs)
    left, right = (list(_WORD.finditer(text)) for text in (ours, theirs))
    one_shape, other_shape = (
        ["0" if word[0][0].isdigit() else word[0].casefold() for word in words] for words in (left, right)
    )
    matcher = SequenceMatcher(None, one_shape, other_shape, autojunk=False)
    if matcher.ratio() < _SAME_FRAME:
        return None
    slots = []
    for change, start, end, other_start, other_end in matcher.get_opcodes():
        if change == "replace":
            # A lone letter means nothing without the noun before it.
            back = int(start > 0 and other_start > 0 and left[start][0].isascii() and len(left[start][0]) == 1)
            one = ours[left[start - back].start() : left[end - 1].end()]
            two = theirs[right[other_start - back].start() : right[other_end - 1].end()]
            named = [concept for concept in concepts_of(one) if concept.weight == 1 and not concept.word[0].isdigit()]
            if (
                concepts_of(two)
                and not quantities_in(one)
                and any(presence(each, bag(two)) < COVERED for each in named)
            ):
                slots.append((one, two))
    return slots[0] if len(slots) == 1 else None
