"""Each rule's result in words and figures. A reason is in the language of its rule."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from konkyo.contract.audiences import Reader
from konkyo.contract.evaluating import RuleResult, WithheldResult
from konkyo.contract.rule_definition import BINDING, Status, VerdictName
from konkyo.rules.compiled import Compiled
from konkyo.rules.findings import NOT_APPLICABLE, Finding
from konkyo.rules.in_scope import InScope
from konkyo.rules.judging import Findings, Judgements
from konkyo.rules.ruleset import SEVERITIES
from konkyo.rules.values import TODAY, Facts, Text, Unknown, shown
from konkyo.rules.verdicts import VERDICTS

ORDER: dict[VerdictName, int] = {"DENY": 0, "NEEDS_CONFIRMATION": 1, "ALLOW": 2, "NOT_APPLICABLE": 3}
SETTLED = ("met", "excepted", "broken", "not_applicable")
MAX_NAMED = 20
MAX_WORDED = 2000
WITHHELD = "the reason is shown only to this rule's audience"
KNOWN = Unknown()


class Phrases(NamedTuple):
    exception: str
    needs: str
    unjudged: str
    outage: str
    judged: str
    unconfirmed: str


PHRASES = {
    "en": Phrases(
        "exception: {}",
        "needs {}",
        'a person must confirm: "{}"',
        'the judging model cannot be reached: "{}"',
        '{} judged this {} on {}: "{}"',
        "{} has changed, and an owner has yet to confirm this rule",
    ),
    "ja": Phrases(
        "例外: {}",
        "要確認: {}",
        "担当者の確認が必要です:「{}」",
        "判定モデルに接続できません:「{}」",
        "{} の判定は {}（根拠: {}）:「{}」",
        "{} が改訂されており、このルールは管理者の再確認を受けていません",
    ),
}


Worded = dict[object, dict[tuple[Compiled, Finding], RuleResult]]
"""Results by the values that their rules read. The rows of a batch have many in common."""


def results_of(scope: InScope, facts: Facts, findings: Findings, worded: Worded | None = None) -> list[RuleResult]:
    """One for each rule that applies or may apply: by severity, and then the worst first."""
    results = []
    alike: Worded = {}
    for key in zip(scope.rules, findings.marks, strict=True):
        rule, finding = key
        if finding is NOT_APPLICABLE:
            continue
        if worded is None or rule.reads is None:
            results.append(result_of(rule, facts, finding, findings.judgements))
            continue
        if (known := alike.get(rule.reads)) is None:
            known = alike[rule.reads] = _worded_for(rule, facts, worded)
        if (result := known.get(key)) is None:
            result = known[key] = result_of(rule, facts, finding)
        results.append(result)
    if all(VERDICTS[each] in ("ALLOW", "NOT_APPLICABLE") for each in set(findings.marks)):
        return results
    return sorted(results, key=lambda result: (SEVERITIES[result.severity], ORDER[result.verdict]))


def _worded_for(rule: Compiled, facts: Facts, worded: Worded) -> dict[tuple[Compiled, Finding], RuleResult]:
    values = [reader.run(facts) for reader in rule.readers.values()]
    if any(type(each) in (list, dict) for each in values):
        return {}
    if len(worded) > MAX_WORDED:
        del worded[next(iter(worded))]
    written = [(str(each), each.written) if type(each) is Text else repr(each) for each in values]
    return worded.setdefault((rule.reads, facts[TODAY], *written), {})


def as_told(results: list[RuleResult], scope: InScope, reader: Reader) -> list[RuleResult | WithheldResult]:
    """A rule binds everyone, and explains itself only to its audience."""
    if not (shut := {each.id for each in scope.restricted if not reader.may_read(each.audience)}):
        return list(results)
    withheld = [WithheldResult(rule_id=each.rule_id, verdict=each.verdict) for each in results if each.rule_id in shut]
    return [*(each for each in results if each.rule_id not in shut), *sorted(withheld, key=lambda each: each.rule_id)]


def result_of(compiled: Compiled, facts: Facts, finding: Finding, judgements: Judgements | None = None) -> RuleResult:
    rule, status = compiled.rule, finding.status
    doubts = KNOWN if status in SETTLED else compiled.doubts(facts, finding)
    plain = status == "met" and compiled.body and not compiled.values
    return RuleResult(
        rule_id=rule.id,
        revision=compiled.revision,
        verdict=VERDICTS[finding],
        status=status,
        modality=rule.modality,
        severity=rule.severity,
        reason=compiled.body.show(facts)
        if plain and compiled.body
        else _reason(compiled, facts, status, doubts, judgements),
        missing=doubts.facts,
        statement=None if status == "met" and finding.binds else rule.statement,
        source=compiled.source,
        values={name: shown(node.run(facts)) for name, node in compiled.values.items()} or None,
    )


def forbidden(rule_id: str, description: str) -> RuleResult:
    return RuleResult(
        rule_id=rule_id,
        revision=0,
        verdict="DENY",
        status="broken",
        modality="MUST_NOT",
        severity="CRITICAL",
        reason="the subject touches a forbidden topic",
        missing=(),
        statement=description,
        source=None,
        values=None,
    )


def warns(result: RuleResult) -> bool:
    return result.modality == "SHOULD" and result.status not in ("met", "excepted", "met_if_applicable")


def summary(
    verdict: VerdictName,
    results: Sequence[RuleResult | WithheldResult],
    unused_scope: tuple[str, ...],
    unnamed: Mapping[str, str],
    repeats: str | None,
) -> str:
    """The gravest reason, for a caller who reads only one."""
    remarks = [f"No rule has ever had the scope {', '.join(unused_scope)}."] if unused_scope else []
    if verdict == "NOT_APPLICABLE":
        return remarks[0] if remarks else "No rule applies."
    if verdict == "NEEDS_CONFIRMATION":
        remarks += [f'No rule or declaration names {fact} "{value}".' for fact, value in unnamed.items()]
        remarks += [f"It repeats the claim of trace {repeats}."] * bool(repeats)
    if not (alike := [result for result in results if result.verdict == verdict]):
        return " ".join(remarks)
    told = (result for result in alike if isinstance(result, RuleResult))
    first = min(told, key=lambda each: (each.status == "met_if_applicable", each.modality not in BINDING), default=None)
    reason = f"{first.rule_id}: {first.reason}" if first else f"{alike[0].rule_id}: {WITHHELD}"
    others = f" (and {len(alike) - 1:,} more)" * (len(alike) > 1)
    return " ".join((*remarks, reason + others))


def _reason(compiled: Compiled, facts: Facts, status: Status, doubts: Unknown, judgements: Judgements | None) -> str:
    rule, applies = compiled.rule, compiled.applies
    if status == "not_applicable":
        return applies.show(facts) if applies else ""
    say = PHRASES[compiled.language]
    if status == "unconfirmed":
        return say.unconfirmed.format(rule.source)
    parts = [applies.show(facts)] if applies and applies.run(facts) is not True else []
    if compiled.body:
        parts.append(compiled.body.show(facts))
    elif judgements and (judgement := judgements.by_rule.get(rule.id)):
        outcome = max(judgement.probabilities, key=judgement.probabilities.__getitem__)
        grounds = ", ".join(f"{name} {shown(facts[name])}" for name in judgement.relied_on)
        parts.append(say.judged.format(judgements.model, outcome, grounds, rule.statement))
    elif status != "excepted":
        parts.append((say.outage if status == "outage" else say.unjudged).format(rule.statement))
    parts += [f"{name} = {node.worked(facts)}" for name, node in compiled.values.items() if node.constant is None]
    if compiled.exception and status != "met":
        parts.append(say.exception.format(compiled.exception.show(facts)))
    parts += doubts.notes[:MAX_NAMED]
    if doubts.facts:
        parts.append(say.needs.format(", ".join(doubts.facts[:MAX_NAMED]) + ", …" * (len(doubts.facts) > MAX_NAMED)))
    return "; ".join(filter(None, parts))
