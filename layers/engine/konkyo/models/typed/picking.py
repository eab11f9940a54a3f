"""Choosing one of any number of listed ids, or none of them."""

from collections.abc import Mapping

from konkyo.base.model import Model
from konkyo.contract.model_calls import Fault
from konkyo.contract.typed_questions import MAX_QUESTIONS, NONE, Choice, Content, Decide, Inquiry

GROUP = 12
"""A model's attention thins out over a longer list."""
KEPT = 2
"""From each group. With the runner-up, two like candidates still meet in the last round, and neither is picked."""
SURE_ENOUGH = 0.6
MAX_CANDIDATES = GROUP * MAX_QUESTIONS


class Pick(Model):
    id: str | None = None
    """None if none fits, none stands out, or there was a fault."""
    probabilities: dict[str, float] = {}
    """Of the last round, by id. What they lack of 1 is for "none of these"."""
    rounds: int = 0
    fault: Fault | None = None


def pick(decide: Decide, state: Content, instructions: str, candidates: Mapping[str, str]) -> Pick:
    """`candidates` gives each id a description. A round is one call: 12 ids take one, 72 two, 432 three."""
    if len(candidates) > MAX_CANDIDATES:
        return Pick(fault=Fault(kind="too_large", detail=f"there are over {MAX_CANDIDATES} candidates"))
    # The ids are someone else's, and one might be the name of our own way out.
    ids = {f"option_{number}": id for number, id in enumerate(candidates, 1)}
    left, rounds = list(ids), 0
    while left:
        groups = {f"from_{at + 1}": left[at : at + GROUP] for at in range(0, len(left), GROUP)}
        questions = {
            name: Choice(
                instructions=instructions,
                criteria={**{key: candidates[ids[key]] or ids[key] for key in group}, NONE: "None of the others fits."},
            )
            for name, group in groups.items()
        }
        decisions, rounds = decide(Inquiry(state=state, questions=dict(questions))), rounds + 1
        if decisions.fault:
            return Pick(rounds=rounds, fault=decisions.fault)
        odds = {key: decisions.answers[name].probabilities[key] for name, group in groups.items() for key in group}
        if len(groups) == 1:
            best = max(odds, key=odds.__getitem__)
            chosen = ids[best] if odds[best] >= SURE_ENOUGH else None
            return Pick(id=chosen, probabilities={ids[key]: share for key, share in odds.items()}, rounds=rounds)
        left = [key for group in groups.values() for key in sorted(group, key=odds.__getitem__, reverse=True)[:KEPT]]
    return Pick()
