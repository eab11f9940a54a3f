"""What a difference is blamed on: a row for each source of observations, and for each stage that orders things."""

from typing import NamedTuple


class Blame(NamedTuple):
    layer: str
    cause: str


class Source(NamedTuple):
    layer: str
    changed: str
    """The cause when it says something else."""
    reordered: str | None = None
    """The cause when it lists the same things in another order and a stage lets that through.
    None if its order is information, so that another order is a change."""
    cut: str | None = None
    """A closer cause, for when that order decides which things are kept."""
    tolerance: float = 0.0
    """How far one of its scores may move and be only noise."""
    versioned: bool = False
    """What it says depends on the version of the knowledge."""
    modelled: bool = False
    """What it says depends on the models."""
    ours: bool = True
    """Its code is part of the engine."""
    derived: bool = False
    """The engine works it out from other observations. It is recorded so that no later build need do so again."""


_MODEL = Source("model", "ModelNondeterminism", tolerance=0.2, modelled=True)
_DERIVED = Source("state", "StageNondeterminism", versioned=True, derived=True)
_TOOL = Source("tools", "ToolResultChanged", ours=False)
OUTSIDE = Source("knowledge", "ExternalNondeterminism", ours=False)
"""Ranked by someone else."""

SOURCES = {
    "search": Source(
        "search", "SearchResultsChanged", "SearchOrderingBug", "UnstableCutoff", 0.01, versioned=True, modelled=True
    ),
    "passages": Source("memory", "RetrievalInstability", "RetrievalInstability", versioned=True),
    "rerank": _MODEL,
    "assess": _MODEL,
    **dict.fromkeys(("whole", "caveats"), Source("memory", "RetrievalInstability", versioned=True)),
    "totals": Source("memory", "TotalsChanged", versioned=True),
    "understanding": _DERIVED._replace(versioned=False),
    **dict.fromkeys(("statements", "consulted", "judgement"), _DERIVED),
    "reading": Source("llm", "ModelNondeterminism", ours=False),
    "web": OUTSIDE,
    "catalog": _TOOL._replace(changed="ToolsChanged"),
    "tool": _TOOL,
    "judge": _MODEL._replace(tolerance=0.02),
    "decide": _MODEL._replace(tolerance=0.02),
}

STAGES = {"S9": Blame("merge", "MergeOrderingBug"), "S12": Blame("response", "ResponseOrderingBug")}
"""For a stage that, given the same things, lists them in another order."""
STATE_ORDER = Blame("state", "StateOrderingBug")
STATE = Blame("state", "StageNondeterminism")
ENGINE = Blame("engine", "EngineVersionChanged")
MODELS = Blame("model", "ModelVersionChanged")
FAILURE = Blame("runtime", "TransientFailure")
NOISE = "NumericNoise"


def source_of(key: str) -> Source:
    """A source with no row is given no benefit of the doubt: any difference in it is reported."""
    return SOURCES.get(key.partition(":")[0], OUTSIDE)
