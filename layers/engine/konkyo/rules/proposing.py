"""From repeated overrides to the narrowest rule or exception that would have made them needless."""

import json
import keyword
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from konkyo.base.canonical import digest
from konkyo.base.errors import BadInput
from konkyo.base.text import language_of
from konkyo.contract.evaluating import Subject
from konkyo.contract.rule_definition import Rule, VerdictName
from konkyo.rules.compiled import Compiled
from konkyo.rules.examples import try_case
from konkyo.rules.ruleset import RuleIndex
from konkyo.rules.values import SHOWN_CHARS, Text, shown, typed
from konkyo.rules.verdicts import VERDICTS, combine

MAX_TRAITS = 8
STATEMENTS = {
    "en": ("{} (except where {})", "Not allowed where {}"),
    "ja": ("{}（{} の場合を除く）", "{} の場合は認めない"),
}


class Override(NamedTuple):
    trace_id: str
    subject: Subject
    verdict: VerdictName
    rule_ids: tuple[str, ...]


class Suggestion(NamedTuple):
    compiled: Compiled
    is_new: bool
    condition: str
    trace_ids: list[str]


class _Overridden(NamedTuple):
    override: Override
    leaves: dict[str, Any]
    """The subject's plain values, by the way that an expression names them."""


def suggest(
    overrides: Sequence[Override], index: RuleIndex, in_force: Mapping[str, Rule], today: date, at_least: int
) -> Iterator[Suggestion]:
    lenient: dict[str, list[_Overridden]] = defaultdict(list)
    strict: dict[tuple[str, tuple[tuple[str, str], ...]], list[_Overridden]] = defaultdict(list)
    for override in overrides:
        subject = override.subject
        scope, case = index.select(subject.scope, today), _Overridden(override, dict(_leaves(typed(subject.data))))
        found = scope.decide(scope.supposing(subject.data, today))
        # What the rules of today already get right needs no proposal.
        if override.verdict == "DENY" and combine(found)[0] != "DENY":
            strict[subject.kind, tuple(sorted((subject.scope or {}).items()))].append(case)
        elif override.verdict in ("ALLOW", "NOT_APPLICABLE"):
            for each, finding in zip(scope.rules, found, strict=True):
                if each.rule.id in override.rule_ids and VERDICTS[finding] in ("DENY", "NEEDS_CONFIRMATION"):
                    lenient[each.rule.id].append(case)
    for rule_id, cases in lenient.items():
        read = Compiled(in_force[rule_id]).facts
        for like in _clusters(cases, read, at_least):
            yield from _exception(in_force[rule_id], like, read, today)
    for (_, pairs), cases in strict.items():
        read = {name: kinds for each in index.select(dict(pairs), today).rules for name, kinds in each.facts.items()}
        for like in _clusters(cases, (), at_least):
            yield from _prohibition(dict(pairs), like, read, today)


def _leaves(data: Mapping[str, Any], owner: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        quoted = json.dumps(key, ensure_ascii=False)
        if key.isidentifier() and not keyword.iskeyword(key):
            name = f"{owner}.{key}" if owner else key
        else:
            name = f"{owner}[{quoted}]" if owner else f"fact({quoted})"
        if isinstance(value, dict):
            yield from _leaves(value, name)
        elif isinstance(value, int | Decimal) or (isinstance(value, Text) and len(value.written) <= SHOWN_CHARS):
            yield name, value


def _traits(case: _Overridden, apart_from: Collection[str]) -> list[tuple[str, Any]]:
    return [(n, value) for n, value in case.leaves.items() if isinstance(value, Text | bool) and n not in apart_from]


def _clusters(cases: list[_Overridden], apart_from: Collection[str], at_least: int) -> Iterator[list[_Overridden]]:
    """Split on the commonest trait that enough cases have and others lack, for as long as there is one."""
    while len(cases) >= at_least:
        counts = Counter(trait for case in cases for trait in _traits(case, apart_from))
        trait = next((trait for trait, count in counts.most_common() if at_least <= count < len(cases)), None)
        if trait is None:
            yield cases
            return
        yield [case for case in cases if trait in _traits(case, ())]
        cases = [case for case in cases if trait not in _traits(case, ())]


def _shared(cases: list[_Overridden], apart_from: Collection[str]) -> list[str]:
    common = set.intersection(*(set(_traits(case, apart_from)) for case in cases))
    traits = [trait for trait in _traits(cases[0], apart_from) if trait in common][:MAX_TRAITS]
    return [f"{name} == {shown(value)}" for name, value in traits]


def _ranges(cases: list[_Overridden], read: Collection[str]) -> list[str]:
    """No wider than what people have in fact corrected."""
    columns = {name: [case.leaves.get(name) for case in cases] for name in read}
    numeric: dict[str, Any] = {n: c for n, c in columns.items() if all(type(v) in (int, Decimal) for v in c)}
    return [f"{shown(min(column))} <= {name} <= {shown(max(column))}" for name, column in numeric.items()]


def _exception(rule: Rule, cases: list[_Overridden], read: Collection[str], today: date) -> Iterator[Suggestion]:
    if condition := " and ".join((*_shared(cases, read), *_ranges(cases, read))):
        fields = {
            "statement": STATEMENTS[language_of(rule.statement)][0].format(rule.statement, condition),
            "exception": f"({rule.exception}) or ({condition})" if rule.exception else condition,
        }
        yield from _proven(dict(rule) | fields, False, condition, cases, today)


def _prohibition(
    scope: dict[str, str], cases: list[_Overridden], read: Collection[str], today: date
) -> Iterator[Suggestion]:
    if condition := " and ".join((*_shared(cases, ()), *_ranges(cases, read))):
        fields = {
            "id": f"R-{digest(repr((scope, condition)).encode())[:8]}",
            "statement": STATEMENTS[language_of(condition)][1].format(condition),
            "modality": "MUST_NOT",
            "scope": scope,
            "applies_when": condition,
            "expression": "false",
        }
        yield from _proven(fields, True, condition, cases, today)


def _proven(
    fields: dict[str, Any], is_new: bool, condition: str, cases: list[_Overridden], today: date
) -> Iterator[Suggestion]:
    """Only a rule that compiles, and gives every case the corrected verdict, is put forward."""
    try:
        compiled = Compiled(Rule.checked(fields))
    except BadInput:
        return
    verdicts = {try_case(compiled, case.override.subject.data, None, today).verdict for case in cases}
    if verdicts == {"DENY" if is_new else "ALLOW"}:
        yield Suggestion(compiled, is_new, condition, [case.override.trace_id for case in cases])
