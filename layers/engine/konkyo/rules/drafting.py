"""From a rule in plain words to one that code can evaluate. The LLM proposes; the examples and a person decide."""

import time
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, Literal

from konkyo.base.errors import BadInput
from konkyo.base.exact import parse_json
from konkyo.base.model import Model
from konkyo.contract.model_calls import Called
from konkyo.contract.rule_definition import BODIES, Rule
from konkyo.models.llm.client import Llm, shaped
from konkyo.models.llm.prompts import Prompt
from konkyo.rules.compiled import Compiled
from konkyo.rules.examples import failures, try_case

ATTEMPTS = 2
MOST_FACTS = 200

FORMULA = """
A formula is expressions over the facts of a case. It has:
- computable: false if keeping the rule is a matter of judgement. Then leave the rest empty.
- applies_when: when the rule is relevant, or "".
- expression: true when the case complies, for a prohibition too.
- exception: true when a breach is excused, or "".
- table: null, unless the statement lists values by category or band. Its `inputs` are expressions and its `outputs`
  are names for `expression` to use. A row has a test for each input (a value, a band such as ">= 4, < 8", or "any")
  and then a value for each output.
- examples: cases on both sides of every limit. `facts` is a JSON object, as text. `verdict` is ALLOW when the case
  complies, DENY when it breaks a MUST or MUST_NOT (a broken SHOULD is still ALLOW), or NOT_APPLICABLE.
Expressions are a small part of Python: names of facts, numbers, "text", true, false, lists, + - * / // %,
comparisons, in, and, or, not, `a if test else b`, and sum, any or all over `for item in items`. Dates and times are
text ("2025-04-01", "22:00"). Functions: round, floor, ceil, abs, min, max, len, contains(text, part), today(),
days(n), hours(n), days_between(a, b), months_between, years_between, add_months(d, n), weekday(d).
"""
TASK = f"""
Turn the `rule`'s statement into a formula. Any `clause` and `elsewhere` are the regulation that it comes from.
{FORMULA}
Name facts as the rule's own examples do, or else as in `known_facts`. The rule's examples must all pass.
If there is a `previous` attempt, mend its `problems`.
"""


class Table(Model):
    inputs: list[str]
    outputs: list[str]
    rows: list[list[str | int | float | bool]]


class DraftedExample(Model):
    facts: str
    verdict: Literal["ALLOW", "DENY", "NOT_APPLICABLE"]


class Proposal(Model):
    computable: bool
    applies_when: str
    expression: str
    exception: str
    table: Table | None
    examples: list[DraftedExample]


class Attempt(Called):
    proposal: Proposal | None = None
    problems: tuple[str, ...] = ()

    @property
    def called(self) -> Called:
        return Called(**{name: getattr(self, name) for name in Called.model_fields})


class Drafted(Model):
    rule: Rule | None
    """Only if it compiles and its examples pass."""
    attempts: list[Attempt]


def check_plain(rule: Rule) -> None:
    if given := [body for body in BODIES if getattr(rule, body) is not None]:
        raise BadInput(f"The rule {rule.id} already has `{given[0]}`. Give it without, to have one drafted.")


def draft(
    llm: Llm,
    plain: Rule,
    known_facts: Iterable[str],
    today: date,
    proposed: Proposal | None = None,
    context: Mapping[str, Any] | None = None,
) -> Drafted:
    """`proposed` stands for the first attempt."""
    data: dict[str, Any] = {
        **(context or {}),
        "rule": plain.model_dump(mode="json", exclude_defaults=True, exclude={"kind"}) | {"modality": plain.modality},
        "known_facts": sorted(known_facts)[:MOST_FACTS],
    }
    attempts: list[Attempt] = []
    problems: tuple[str, ...]
    for _ in range(ATTEMPTS):
        prompt = Prompt.about(TASK, data, Proposal.model_json_schema())
        proposal, called = (
            (proposed, Called(model=llm.endpoint.id))
            if proposed and not attempts
            else llm.generate(prompt, time.time() + llm.endpoint.timeout, shaped(Proposal))
        )
        if proposal is None or not proposal.computable:
            problems = ("The model finds that it takes judgement, not a formula.",) if proposal else ()
            return Drafted(
                rule=None, attempts=[*attempts, Attempt(**dict(called), proposal=proposal, problems=problems)]
            )
        try:
            rule = _rule_of(plain, proposal)
            problems = _problems(Compiled(rule), today)
        except BadInput as error:
            problems = (error.message,)
        attempts.append(Attempt(**dict(called), proposal=proposal, problems=problems))
        if not problems:
            return Drafted(rule=rule, attempts=attempts)
        data["previous"] = attempts[-1].model_dump(mode="json", include={"proposal", "problems"})
    return Drafted(rule=None, attempts=attempts)


def _rule_of(plain: Rule, proposal: Proposal) -> Rule:
    """What the owner wrote stands. The model fills in only the formulas that are missing, and adds examples."""
    if not (proposal.expression.strip() or proposal.table):
        raise BadInput("There is no expression.")
    examples = [
        {"name": f"model-written {number}", "data": parse_json(case.facts, "An example"), "verdict": case.verdict}
        for number, case in enumerate(proposal.examples, 1)
    ]
    written = proposal.model_dump(include={"applies_when", "expression", "exception", "table"})
    own = {name: value for name, value in plain if value is not None and name != "kind"}
    return Rule.checked(written | own | {"examples": [*plain.examples, *examples]})


def _problems(compiled: Compiled, today: date) -> tuple[str, ...]:
    rule = compiled.rule
    found = [f"Example {failed.example}: {failed.problem}" for failed in failures(compiled, today)]
    statuses = {try_case(compiled, example.data, example.as_of, today).status for example in rule.examples}
    # Examples that all fall on one side would also pass `true`, or `false`.
    if not statuses >= ({"met", "broken"} if rule.expression else {"met"}):
        found.append("The examples need a case that keeps the rule and one that breaks it.")
    return tuple(found)
