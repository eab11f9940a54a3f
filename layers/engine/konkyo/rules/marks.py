"""What was found of a rule, as one letter, so that the findings on ten thousand rules are one short string.

A capital is a rule that binds (MUST, MUST_NOT). The others have the same letters in lower case.
"""

from konkyo.contract.rule_definition import Status

NOT_APPLICABLE = "N"
MET = "M"
EXCEPTED = "X"
BROKEN = "B"
UNKNOWN = "U"
MET_IF_APPLICABLE = "H"
UNJUDGED = "J"
OUTAGE = "O"
REVERSIBLE_OUTAGE = "R"

_STATUSES: dict[str, Status] = {
    NOT_APPLICABLE: "not_applicable",
    MET: "met",
    EXCEPTED: "excepted",
    BROKEN: "broken",
    UNKNOWN: "unknown",
    MET_IF_APPLICABLE: "met_if_applicable",
    UNJUDGED: "unjudged",
    OUTAGE: "outage",
    REVERSIBLE_OUTAGE: "outage",
}
STATUSES = _STATUSES | {mark.lower(): status for mark, status in _STATUSES.items()}
