"""From a row's verdict to what the clerk reads beside it."""

from collections.abc import Iterator

from konkyo.base.errors import KonkyoError
from konkyo.base.text import Language
from konkyo.contract.evaluating import RuleResult, Verdict, WithheldResult
from konkyo.contract.rule_definition import BINDING, Rule
from konkyo.contract.sheets import CheckedRow, Problem, Wording
from konkyo.rules.asides import Aside
from konkyo.rules.batches import Item
from konkyo.rules.findings import Found
from konkyo.rules.results.sentences import Sentences
from konkyo.rules.subjects import ReadSubject
from konkyo.rules.values import EXPLAINING_STEPS, Text


def unchecked(item: Item, cause: Aside | KonkyoError) -> CheckedRow:
    if isinstance(cause, Aside):
        return CheckedRow(row=item.row, cells=item.cells, outcome="SKIPPED", notes=[cause.message])
    return CheckedRow(
        row=item.row,
        cells=item.cells,
        outcome="ERROR",
        notes=[cause.message, *item.notes],
        status=cause.status,
        trace_id=cause.trace_id,
    )


class Describer:
    """Give it the rows in order, so that it can name an earlier one by its number."""

    def __init__(self, language: Language) -> None:
        self.rules: dict[str, Wording] = {}
        self.version = ""
        self._sentences = Sentences(language)
        self._rows: dict[str, int] = {}

    def row(self, item: Item, verdict: Verdict, read: ReadSubject | None, found: Found) -> CheckedRow:
        """`read` is None if the check stopped before it met the rules."""
        self._rows[verdict.trace_id], self.version = item.row, verdict.versions.rules
        told = (each for each in verdict.results if type(each) is RuleResult and each.status != "met")
        troubled = [each for each in told if _troubles(each, verdict)]
        missing = (*verdict.missing, *(fact for each in troubled for fact in each.missing))
        return CheckedRow(
            row=item.row,
            cells=item.cells,
            outcome=verdict.verdict,
            may_proceed=verdict.may_proceed,
            advisory=verdict.advisory,
            problems=[self._problem(each, read, found) for each in troubled],
            notes=[*self._notes(verdict, read), *item.notes],
            missing=tuple(dict.fromkeys(missing)),
            unnamed=verdict.unnamed,
            trace_id=verdict.trace_id,
        )

    def _problem(self, result: RuleResult, read: ReadSubject | None, found: Found) -> Problem:
        say, said, wording = self._sentences.say, [result.reason], Wording(statement=result.statement or "", source="")
        if read:
            at = read.scope.places[result.rule_id]
            compiled, sums = read.scope.rules[at], read.earlier.totals if read.earlier else {}
            said = self._sentences.why(compiled, found[at], result, read.facts(EXPLAINING_STEPS))
            for total in compiled.totals:
                if traces := sums.get(total.series, (None, ()))[1]:
                    said.append(say("earlier", total.name, say(",").join(map(self._place, traces))))
            wording = _wording(compiled.rule)
        self.rules.setdefault(result.rule_id, wording)
        warning = result.modality not in BINDING
        return Problem(rule_id=result.rule_id, status=result.status, warning=warning, sentence=say(" ").join(said))

    def _notes(self, verdict: Verdict, read: ReadSubject | None) -> Iterator[str]:
        say = self._sentences.say
        if verdict.verdict == "NOT_APPLICABLE" and read and not read.scope.unused:
            yield say("no rule")
        elif verdict.verdict == "NOT_APPLICABLE" or not verdict.results:
            yield verdict.reason
        for each in () if verdict.may_proceed else verdict.results:
            if isinstance(each, WithheldResult) and each.verdict != "ALLOW":
                yield say("withheld", each.rule_id)
        for fact, value in verdict.unnamed.items():
            yield say("unnamed", fact, self._sentences.value(Text(value)))
        if booking := verdict.booking:
            if booking.repeats:
                yield say("repeats", self._place(booking.repeats))
            elif booking.replaces:
                yield say("replaces", self._place(booking.replaces))

    def _place(self, trace_id: str) -> str:
        row = self._rows.get(trace_id)
        return self._sentences.say("row", row) if row else self._sentences.say("trace", trace_id)


def _troubles(result: RuleResult, verdict: Verdict) -> bool:
    if result.status == "met_if_applicable" or result.modality in ("MAY", "INFO"):
        return result.verdict == verdict.verdict == "NEEDS_CONFIRMATION"
    return result.status != "excepted"


def _wording(rule: Rule) -> Wording:
    source = "\n".join(filter(None, (str(rule.source), rule.source.quote))) if rule.source else ""
    return Wording(statement=rule.statement, source=source)
