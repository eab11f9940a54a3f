"""How a second good passage stands to the best: it disagrees, or it covers another case, or neither."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from konkyo.base.model import Model
from konkyo.base.text import fold, tidy
from konkyo.contract.entries import Passage
from konkyo.language.concepts import concepts_of
from konkyo.language.facets import FACETS
from konkyo.language.labels import codes_in
from konkyo.language.negation import is_negated, without_negations
from konkyo.language.numbers import quantities_in
from konkyo.language.presence import COVERED, bag, presence
from konkyo.language.question import Asked
from konkyo.language.sentences import is_example
from konkyo.language.terms import HIRAGANA, KANJI, KATAKANA
from konkyo.language.wants import answering_quantities, holds_kind

_WORD = re.compile(rf"[\d.,:]{{0,30}}\d|[{KANJI}]+|[{KATAKANA}]+|[{HIRAGANA}]+|[A-Za-zÀ-ɏ]+")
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


def choice_between(asked: Asked, best: Claim, other: Claim) -> Choice | None:
    whose = best.passage.applies_to, other.passage.applies_to
    if all(whose) and set(whose[0]).isdisjoint(whose[1]) and fold(best.sentence) != fold(other.sentence):
        return Choice(fact="", values=(*whose[0], *whose[1]))
    if not (
        _values_differ(asked, best, other)
        or (_polarity_differs(best, other) and min(_shared_words(best, other)) >= 0.4)
    ):
        return None
    for facet in FACETS:
        ours, theirs = (facet.found_in(tidy(each.sentence)) or facet.found_in(each.scoped) for each in (best, other))
        if ours and theirs and ours.keys().isdisjoint(theirs) and not facet.found_in(asked.in_context):
            return Choice(fact=facet.name[asked.language], values=(*ours.values(), *theirs.values()))
    slot = _slot(best.sentence, other.sentence)
    if slot and not any(bag(word) <= bag(asked.in_context) for word in slot):
        return Choice(fact="", values=slot)
    return None


def disagree(asked: Asked, best: Claim, other: Claim, *, both_answer: bool) -> bool:
    """`both_answer`: there are other grounds than their shared words to think that both answer the question."""
    shared = _shared_words(best, other)
    if best.passage.entry_id == other.passage.entry_id and min(shared) < 0.8:
        # One document that gives two figures in different words is nearly always speaking of two things.
        return False
    if _about_different_things(asked, best, other) or any(is_example(each.scoped) for each in (best, other)):
        return False
    if best.passage.cells and other.passage.cells and best.passage.headings[-1:] != other.passage.headings[-1:]:
        # Tables with the same columns differ in their figures because their headings do.
        return False
    if _values_differ(asked, best, other):
        return max(shared) >= 0.4 or (both_answer and holds_kind(asked.wants, "") is not None)
    if _polarity_differs(best, other):
        return max(shared) >= 0.75 and min(shared) >= 0.5
    slot = _slot(best.sentence, other.sentence)
    return asked.wants != "yes_no" and slot is not None and not any(bag(word) <= bag(asked.in_context) for word in slot)


def _about_different_things(asked: Asked, best: Claim, other: Claim) -> bool:
    if codes_in(tidy(best.sentence)) != codes_in(tidy(other.sentence)):
        return True
    # A position can be the answer to "who", and is then no sign of another case.
    return asked.wants != "person" and any(
        facet.found_in(best.scoped).keys() != facet.found_in(other.scoped).keys() for facet in FACETS
    )


def _values_differ(asked: Asked, best: Claim, other: Claim) -> bool:
    given = set(quantities_in(asked.in_context))
    ours, theirs = (set(answering_quantities(asked.wants, each.sentence)) - given for each in (best, other))
    ours, theirs = {each.comparable() for each in ours}, {each.comparable() for each in theirs}
    return not {each.unit for each in ours - theirs}.isdisjoint(each.unit for each in theirs - ours)


def _polarity_differs(best: Claim, other: Claim) -> bool:
    return is_negated(best.sentence) != is_negated(other.sentence)


def _shared_words(best: Claim, other: Claim) -> list[float]:
    """For each claim, the share of its words that the other has too."""
    shares = []
    for one, two in ((best, other), (other, best)):
        words = [
            concept
            for concept in concepts_of(without_negations(one.sentence))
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
