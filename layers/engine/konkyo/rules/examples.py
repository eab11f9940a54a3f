"""Trying one rule on its own: on a case that someone types, or on its examples."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any

from konkyo.contract.evaluating import RuleResult
from konkyo.contract.rules import FailedExample
from konkyo.rules.compiled import Compiled
from konkyo.rules.findings import NOT_APPLICABLE
from konkyo.rules.in_scope import InScope
from konkyo.rules.reasons import result_of


def try_case(
    compiled: Compiled, data: Mapping[str, Any], as_of: date | None, today: date, declaring: Sequence[Compiled] = ()
) -> RuleResult:
    """Its scope is not looked at, nor its dates without `as_of`, and no model is asked."""
    rule, facts = compiled.rule, InScope([compiled, *declaring]).supposing(data, as_of or today)
    if as_of and not (rule.valid_from or date.min) <= as_of <= (rule.valid_until or date.max):
        outside = result_of(compiled, facts, NOT_APPLICABLE)
        return outside.model_copy(update={"reason": f"not in force on {as_of}"})
    return result_of(compiled, facts, compiled.decide(facts))


def failures(compiled: Compiled, today: date) -> Iterator[FailedExample]:
    for number, example in enumerate(compiled.rule.examples, 1):
        result = try_case(compiled, example.data, example.as_of, today)
        pairs = {
            "verdict": (example.verdict, result.verdict),
            "status": (example.status, result.status),
            "missing": (None if example.missing is None else sorted(example.missing), sorted(result.missing)),
        }
        wrong = [f"{field} is {got}, not {want}" for field, (want, got) in pairs.items() if want not in (None, got)]
        if wrong:
            problem = f"{' and '.join(wrong)} ({result.reason})"
            yield FailedExample(rule_id=compiled.rule.id, example=example.name or str(number), problem=problem)
