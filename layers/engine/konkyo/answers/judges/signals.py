"""The numbers from which a passage's rank and an answer's confidence are worked out."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from konkyo.answers.judges.coverage import Coverage, smallness
from konkyo.answers.judges.lookup import Picked
from konkyo.contract.entries import Passage
from konkyo.knowledge.search import in_context, in_full_context
from konkyo.language.concepts import WEAK, concepts_of
from konkyo.language.facets import is_narrower
from konkyo.language.negation import is_negated
from konkyo.language.presence import COVERED, bag, presence
from konkyo.language.question import Asked
from konkyo.language.sentences import without_number
from konkyo.language.terms import kept_terms, terms
from konkyo.language.wants import holds_kind
from konkyo.policy.confidence import Signals
from konkyo.sources.candidate import Candidate, Pool


def _signs(raising: str, lowering: str = "", either: str = "") -> dict[str, int]:
    return {name: sign for sign, names in ((1, raising), (-1, lowering), (0, either)) for name in names.split()}


# Which signals each fit may use, and which way each may push.
SIFT = _signs(
    """keyword vector_gap covered covered_by_body covered_by_heading heading_asked word_pairs kind_present
    same_question context_covered row_picked row_in_range""",
    "kind_absent narrower context_missing row_out_of_range",
    "length",
)
SHORTLIST = SIFT | _signs("rerank_gap rerank_in_context_gap")
RANK = SHORTLIST | _signs(
    "covered_by_quotation covered_by_sentence kind_in_sentence sentence_rerank assessor",
    """most_missing missing_but_elsewhere other_kind other_figure other_label other_year other_period other_unit
    other_facet other_name other_word other_follow_up assessor_needs_context assessor_against_context""",
)
CONFIDENCE = RANK | _signs(
    "vector lead whole assessor_doubt rerank both_models",
    "unknown most_unknown missing close_second negation_missing covered_elsewhere",
    "base_size assessor_sure under_question names personal asks_yes_no asks_value asks_method asks_name",
)
# Real documents have longer passages than the bases for fitting, so length would not carry over. And a question that
# copies a passage's wording shares its pairs of words whether it is answered or not.
del CONFIDENCE["length"], CONFIDENCE["word_pairs"]
# Words say nothing across languages, and there are few such questions to fit on.
ACROSS_SIFT = _signs("vector_gap kind_present row_in_range", "kind_absent row_out_of_range")
ACROSS_SHORTLIST = ACROSS_SIFT | _signs("rerank_gap rerank_in_context_gap")
ACROSS_RANK = ACROSS_SHORTLIST | _signs("assessor", "other_unit assessor_against_context")
ACROSS_CONFIDENCE = _signs("rerank assessor both_models vector lead", "other_unit other_kind assessor_against_context")
IN_SMALL_BASES = _signs("whole_in_small_base", "partial_in_small_base")

_ALL_WORDS = 0.9
_PERSONAL = re.compile(r"\b(?:i|im|me|my|we|our|you)\b", re.IGNORECASE)
_IS_QUESTION = re.compile(r"[?？]\s*$|か。?$")


def of_question(asked: Asked, coverage: Coverage, pool: Pool) -> Signals:
    unknown = [1 - known for known in coverage.in_base]
    return {
        "unknown": coverage.mean(unknown),
        "most_unknown": _heaviest(coverage, unknown),
        "base_size": math.log(min(max(pool.size, 3), 300) / 300),
        "small_base": smallness(pool),
        "names": min(sum(concept.word[0].isupper() for concept in asked.concepts[1:]), 2),
        "personal": _PERSONAL.search(asked.in_context) is not None,
        "asks_yes_no": asked.wants == "yes_no",
        "asks_method": asked.wants in ("method", "reason"),
        "asks_name": asked.wants in ("person", "place"),
        "asks_value": holds_kind(asked.wants, "") is not None,
    }


def of_candidates(
    asked: Asked, coverage: Coverage, context: Coverage, candidates: Sequence[Candidate]
) -> dict[str, Signals]:
    """The cheap signals, which every candidate gets."""
    best_keyword = max((each.keyword for each in candidates), default=0) or 1
    vectors = [each.vector for each in candidates if each.vector is not None] or [0.0]
    words = bag(" ".join(word for each in coverage.concepts for word in (each.word, *each.also, *each.related)))
    pairs, heard_in = frozenset(pairwise(terms(asked.standing_alone))), asked.in_context
    headings = {" ".join(each.passage.headings[-1:]) for each in candidates}
    of_headings = {each: (_heading_asked(each, words), coverage.of(each)) for each in headings}
    least, most = min(vectors), max(vectors)
    found = {}
    for candidate in candidates:
        passage = candidate.passage
        vector = least if candidate.vector is None else candidate.vector
        kind = holds_kind(asked.wants, passage.content)
        heading = " ".join(passage.headings[-1:])
        (heading_asked, by_heading), under_question = of_headings[heading], _IS_QUESTION.search(heading) is not None
        whole = in_full_context(passage, passage.content)
        heard = context.of(whole)
        read = kept_terms(in_context(passage, "")) + kept_terms(passage.content)
        found[candidate.id] = {
            "under_question": under_question,
            "same_question": under_question * heading_asked * by_heading,
            "keyword": candidate.keyword / best_keyword,
            "vector": vector,
            "vector_gap": vector - most,
            "covered": coverage.of(whole),
            "context_covered": heard,
            "context_missing": (1 - heard) * (asked.leans or asked.fragment) * bool(context.concepts),
            "covered_by_body": coverage.of(passage.content),
            "covered_by_heading": by_heading,
            "heading_asked": heading_asked,
            "word_pairs": len(pairs.intersection(pairwise(read))) / (len(pairs) + 1),
            "kind_present": kind is True,
            "kind_absent": kind is False,
            "narrower": is_narrower(in_context(passage), heard_in),
            "length": math.log(len(passage.content) + 20),
        }
    covering = {each.id: _section(each.passage) for each in candidates if found[each.id]["covered"] >= _ALL_WORDS}
    sections = set(covering.values())
    return {
        id: known | {"covered_elsewhere": math.log(1 + len(sections) - (id in covering))} for id, known in found.items()
    }


def _section(passage: Passage) -> tuple[str, ...]:
    return passage.entry_id, *passage.headings


def of_lookup(picked: Picked) -> Signals:
    return {"row_picked": bool(picked.ranges), "row_in_range": picked.in_range, "row_out_of_range": picked.out_of_range}


def of_finalist(asked: Asked, coverage: Coverage, passage: Passage, key: str, quoted: str, small: float) -> Signals:
    """`key` is the sentence that most likely answers."""
    present = coverage.each(in_full_context(passage, quoted))
    missing = [1 - value for value in present]
    elsewhere = [max(known - here, 0) for known, here in zip(coverage.in_base, present, strict=True)]
    full = [gap for gap, concept in zip(missing, coverage.concepts, strict=True) if concept.weight == 1] or [0.0]
    signals = {
        "covered_by_quotation": coverage.mean(present),
        "covered_by_sentence": coverage.of(in_context(passage, key)),
        "most_missing": _heaviest(coverage, missing),
        "missing": math.log(1 + sum(weight * gap for weight, gap in zip(coverage.weights, missing, strict=True))),
        "missing_but_elsewhere": _heaviest(coverage, elsewhere),
        "negation_missing": is_negated(asked.text) and not is_negated(key),
        "kind_in_sentence": holds_kind(asked.wants, key) is True,
    }
    # In a small base this is what tells an answer from a near miss, so it has a weight of its own there.
    whole = (
        min((has for has, each in zip(present, coverage.concepts, strict=True) if each.weight > WEAK), default=0)
        >= COVERED
    )
    return signals | {
        "whole": whole,
        "whole_in_small_base": small * whole,
        "partial_in_small_base": small * (max(full) > 1 - COVERED),
    }


def of_assessment(logits: Sequence[float], rerank: float) -> Signals:
    """Of the question alone and, if something came before it, in that light."""
    logit = max(logits)
    return {
        "assessor_needs_context": logit - logits[0],
        "assessor_against_context": logit - logits[-1],
        "assessor": logit,
        "assessor_doubt": min(logit, 0),
        "assessor_sure": max(logit - 2, 0),
        "both_models": min(logit, rerank / 2),
    }


def _heaviest(coverage: Coverage, shares: Sequence[float]) -> float:
    return max((weight * share for weight, share in zip(coverage.weights, shares, strict=True)), default=0.0)


def _heading_asked(heading: str, asked: frozenset[str]) -> float:
    """How much of the nearest heading the question mentions. For an FAQ, that heading is the stored question."""
    concepts = concepts_of(without_number(heading))
    total = sum(concept.weight for concept in concepts)
    return sum(concept.weight * presence(concept, asked) for concept in concepts) / total if total else 0.0
