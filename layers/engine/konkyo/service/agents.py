"""Explaining a rule, and suggesting a correction."""

from collections.abc import Iterator
from dataclasses import replace

from konkyo.contract.agents import EXPLAIN_RULE, PROPOSE_CORRECTION, Explanation
from konkyo.contract.corrections import Correction, NewCorrection
from konkyo.contract.operation import Caller
from konkyo.contract.rule_definition import JUDGED
from konkyo.contract.rules import ListedRule, RuleName
from konkyo.rules.compiled import Compiled
from konkyo.rules.in_scope import InScope
from konkyo.service import corrections, rules
from konkyo.service.core import Call, handles


@handles(EXPLAIN_RULE)
def explain(call: Call, wanted: RuleName) -> Explanation:
    revisions = rules.history(call, wanted).revisions
    current = max(revisions, key=lambda each: (each.status == "effective", bool(each.approved), each.revision))
    return Explanation(
        explanation="\n".join(_sentences(current)),
        facts=InScope([Compiled(current.rule)]).kinds(),
        current=current,
        other_revisions=[each for each in revisions if each is not current],
    )


@handles(PROPOSE_CORRECTION)
def propose(call: Call, given: NewCorrection) -> Correction:
    """An agent may hold an editor's key, and still only a person overrides."""
    suggester = Caller(
        name=call.caller.name, roles=frozenset({"audit"} if call.caller.may("edit") else call.caller.roles)
    )
    return corrections.correct(replace(call, caller=suggester), given)


def _sentences(listed: ListedRule) -> Iterator[str]:
    rule = listed.rule
    yield f"{rule.id}, revision {listed.revision} ({listed.status}): {rule.statement}"
    if rule.scope:
        yield "Its scope is " + " and ".join(f"{key} {' or '.join(values)}" for key, values in rule.scope.items()) + "."
    yield f"It applies when `{rule.applies_when}`." if rule.applies_when else "It applies to every subject in scope."
    yield from (f"`{name}` stands for `{value}`." for name, value in rule.let.items())
    if rule.table:
        yield f"Its table gives {', '.join(rule.table.outputs)} from {', '.join(rule.table.inputs)}."
    if rule.procedure:
        yield f"The steps in `{rule.procedure.events}` must follow its procedure."
    if rule.expression:
        yield f"A subject complies when `{rule.expression}`."
    if rule.kind in JUDGED:
        yield "No formula settles it: a model or a person judges the subject against the statement."
    if rule.exception:
        yield f"A subject is excepted when `{rule.exception}`."
    outcome = "gives DENY" if rule.binding else "gives a warning" if rule.modality == "SHOULD" else "only informs"
    yield f"It is a {rule.modality} of {rule.severity} severity, so a breach {outcome}."
    if rule.source:
        yield f"Its source is {rule.source}."
