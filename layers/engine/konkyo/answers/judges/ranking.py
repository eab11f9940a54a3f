"""Rank the finalists, drop repeats, and see whether the best has a rival."""

from konkyo.answers.judges.checks import Mismatch
from konkyo.answers.judges.lookup import Row
from konkyo.answers.judges.quotation import MOST_CHARS, Range, text_at
from konkyo.answers.judges.rivals import Choice, Claim, choice_between, disagree
from konkyo.answers.judges.scoring import Finalist, Scorer
from konkyo.base.model import Model
from konkyo.base.text import fold
from konkyo.contract.entries import Passage
from konkyo.policy.confidence import Coefficients, Profile, Signals
from konkyo.sources import ordering
from konkyo.sources.neighbours import in_one_section

_MOST_LEAD = 6.0
# A rival must match the question about as well as the best passage does.
_RIVAL_COVERAGE_GAP = 0.1
_RIVAL_COVERAGE = 0.5
_RIVAL_GAP = 4.0
_SURELY_ANSWERS = 3.0
_ALONGSIDE_GAP = 3.0
_UNREAD = 1.5
_BEHIND = 0.01


class Ranked(Model):
    id: str
    sentence: Range
    quoted: tuple[Range, ...]
    cells: Row
    score: float
    rival: bool = False
    alongside: bool = False
    """It is quoted with the best, as it stands in the same section and is nearly as likely to answer."""


class Ranking(Model):
    profile: Profile
    ranked: tuple[Ranked, ...]
    assessed: bool = False
    """A model that was tuned for these languages has read the best."""
    signals: Signals = {}
    """Of the best passage."""
    mismatches: tuple[Mismatch, ...] = ()
    choice: Choice | None = None
    """If set, the rivals answer other cases of the question. If not, they contradict the best passage."""


def ranked(scorer: Scorer, coefficients: Coefficients) -> Ranking:
    asked, passages = scorer.asked, scorer.passages
    finalists = {finalist.id: finalist for finalist in scorer.finalists(coefficients)}
    if not finalists:
        return Ranking(profile=scorer.profile, ranked=())
    cheap = {id: coefficients.shortlist.logit(each.signals) for id, each in finalists.items()}
    logits = {id: coefficients.rank.logit(each.signals) for id, each in finalists.items() if each.assessed}
    # Those that were not assessed follow the last that was, as far behind it as the shortlist put them.
    last = ordering.best_first(logits)[-1]
    logits = {id: logits[last] - max(cheap[last] - cheap[id], _BEHIND) for id in finalists} | logits
    distinct: dict[tuple[str, ...], Finalist] = {}
    for id in ordering.best_first(logits):
        words = "".join(fold(text_at(passages[id].content, finalists[id].quoted)).split())
        distinct.setdefault((words, *passages[id].headings[-1:]), finalists[id])
    best, *others = distinct.values()

    claims = {id: Claim(passages[id], passages[id].content[slice(*each.sentence)]) for id, each in finalists.items()}
    answering = [each.id for each in others if _also_answers(best, each)]
    close = [each.id for each in others if each.id in answering or _is_close(best, each, cheap)]
    choices = {id: choice for id in close if (choice := choice_between(asked, claims[best.id], claims[id]))}
    conflicts = [
        id
        for id in close
        if id not in choices and disagree(asked, claims[best.id], claims[id], both_answer=id in answering)
    ]
    rivals = conflicts or list(choices)

    near = [each for each in others if each.id not in rivals and logits[best.id] - logits[each.id] < _ALONGSIDE_GAP]
    alongside = _alongside(best, near, passages)

    # Neither is a sign that the best passage is off the subject, so the lead is over the rest.
    rest = [other for other in others if other.id not in (*rivals, *alongside)]
    lead = min([_MOST_LEAD, *(logits[best.id] - logits[other.id] for other in rest)])
    signals = {**best.signals, "lead": round(lead, 4), "close_second": float(any(each.id in close for each in rest))}
    return Ranking(
        profile=scorer.profile,
        ranked=tuple(
            Ranked(
                id=each.id,
                sentence=each.sentence,
                quoted=each.quoted,
                cells=each.cells,
                score=coefficients.probability(signals, behind=logits[best.id] - logits[each.id]),
                rival=each.id in rivals,
                alongside=each.id in alongside,
            )
            for each in distinct.values()
        ),
        assessed=scorer.effort.models and (scorer.profile == "across" or not signals.get("across_languages")),
        signals=signals,
        mismatches=best.mismatches,
        choice=None if conflicts else _joined(list(choices.values())),
    )


def _alongside(best: Finalist, near: list[Finalist], passages: dict[str, Passage]) -> list[str]:
    found, room = [], MOST_CHARS - len(text_at(passages[best.id].content, best.quoted))
    for each in near:
        length = len(text_at(passages[each.id].content, each.quoted))
        if in_one_section(passages[best.id], passages[each.id]) and length <= room and not (best.cells and each.cells):
            found.append(each.id)
            room -= length
    return found


def _is_close(best: Finalist, other: Finalist, cheap: dict[str, float]) -> bool:
    ours, theirs = (each.signals.get("covered_by_sentence", 0.0) for each in (best, other))
    near = theirs >= ours - _RIVAL_COVERAGE_GAP and cheap[best.id] - cheap[other.id] < _RIVAL_GAP
    return near and _is_on_the_subject(best, other)


def _also_answers(best: Finalist, other: Finalist) -> bool:
    """By the assessor's word if there is one. In a small base, two passages seldom share a subject by chance."""
    small = other.signals.get("small_base", 0.0)
    return other.signals.get("assessor", _UNREAD) > _SURELY_ANSWERS * (1 - small) and _is_on_the_subject(best, other)


def _is_on_the_subject(best: Finalist, other: Finalist) -> bool:
    covered = other.signals.get("covered_by_sentence", 0.0) >= _RIVAL_COVERAGE
    return covered and set(other.mismatches) <= {*best.mismatches, "unit", "word", "part"}


def _joined(choices: list[Choice]) -> Choice | None:
    if not choices:
        return None
    values = (value for choice in choices if choice.fact == choices[0].fact for value in choice.values)
    return Choice(fact=choices[0].fact, values=tuple(sorted({fold(value): value for value in values}.values())))
