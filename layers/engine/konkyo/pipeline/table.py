"""The order of the stages, their short cuts, retries and failure route. Both runners are driven by this table."""

from itertools import pairwise
from typing import NamedTuple


class Stage(NamedTuple):
    id: str
    name: str
    """Its module in stages/, and its function on AWS."""
    writes: tuple[str, ...]
    """The fields of the state that it may set. Those for a question come before those for a rule check."""
    retries: int = 0
    """For the stages that reach a store, a source or a model."""
    shortcut: str | None = None
    """Where to go once it has set a field: such a stage writes only to stop the request."""
    again: str | None = None
    """Where to go back to if it has set `further`. It does that at most once."""


STAGES = (
    Stage("S1", "receive", ("received",)),
    Stage("S2", "freeze", ("frozen",), retries=2),
    Stage("S3", "translate", ("questions",), retries=2),
    Stage("S4", "taboo", ("refusal",), retries=2, shortcut="S10"),
    Stage("S5", "sanity", ("objection",), shortcut="S10"),
    Stage("S6", "plan", ("plan", "selection"), retries=2),
    Stage("S7", "invoke", ("pools", "findings"), retries=2),
    Stage("S8", "check", ("judged", "further", "validated"), retries=2, again="S6"),
    Stage("S9", "merge", ("merged", "whole", "tally"), retries=2),
    Stage("S10", "decide", ("decision", "ruling"), retries=2),
    Stage("S11", "genealogy", ("genealogy",)),
    Stage("S12", "emit", ("reply",)),
    Stage("S13", "end", ("released",), retries=2),
)
FIRST, LAST = STAGES[0], STAGES[-1]
ON_FAILURE = LAST
"""A failure is recorded like any other outcome."""

BY_ID = {stage.id: stage for stage in STAGES}
FOLLOWING = dict(pairwise(STAGES))
ROUND = [
    each.id
    for last in STAGES
    if last.again
    for each in STAGES[STAGES.index(BY_ID[last.again]) : STAGES.index(last) + 1]
]
"""The stages that a question may pass twice."""
