"""The rule repository."""

from itertools import islice

from konkyo.base.errors import NotFound
from konkyo.contract import rules as contract
from konkyo.contract.evaluating import RuleResult
from konkyo.rules.compiled import Compiled
from konkyo.rules.entry import entered
from konkyo.rules.examples import failures, try_case
from konkyo.rules.in_scope import InScope
from konkyo.rules.ledger import Revision, timeline
from konkyo.rules.lint import lint as lint_rule
from konkyo.rules.lint import slips
from konkyo.rules.search import Wanted, listed, scope_pair, search
from konkyo.service import clauses
from konkyo.service.core import Call, handles
from konkyo.service.paging import page

FINDINGS_SHOWN = 10


@handles(contract.LOAD_RULES)
def load(call: Call, given: contract.RuleLoad) -> contract.RulesChanged:
    change = call.rulebook.load(given, call.caller.name)
    rules = call.ledger().rules
    loaded = (rules[id][-1] for id in (*change.added, *change.revised, *change.drafted) if change.published)
    found = islice(clauses.findings(call, ((each.rule, each) for each in loaded)), FINDINGS_SHOWN)
    return change.model_copy(update={"warnings": [*change.warnings, *(f"{f.rule_id}: {f.message}" for f in found)]})


@handles(contract.DRAFT_RULE)
def draft(call: Call, given: contract.NewDraft) -> contract.RulesChanged:
    return call.rulebook.draft(given, call.caller.name)


@handles(contract.APPROVE_RULE)
def approve(call: Call, wanted: contract.DraftId) -> contract.RulesChanged:
    return call.rulebook.approve(wanted, call.caller.name)


@handles(contract.NAME_VALUE)
def name_value(call: Call, new: contract.NewValue) -> contract.RulesChanged:
    return call.rulebook.name_value(new, call.caller.name)


@handles(contract.REJECT_RULE)
def reject(call: Call, wanted: contract.DraftId) -> contract.RulesChanged:
    return call.rulebook.reject(wanted, call.caller.name)


@handles(contract.RETIRE_RULES)
def retire(call: Call, wanted: contract.RuleIds) -> contract.RulesChanged:
    return call.rulebook.retire(wanted.rule_ids, call.caller.name, wanted.revision)


@handles(contract.SEARCH_RULES)
def find(call: Call, query: contract.RuleQuery) -> contract.RulePage:
    ledger, today = call.ledger(), call.engine.today()
    policy = call.engine.policies.current()
    wanted = Wanted(query.q or "", ledger, today, policy.glossary, policy.shipped.words)
    found = list(search(ledger, query, wanted, today, drafts=_sees_drafts(call)))
    shown, _ = page(listed(each, today, draft) for each, draft in found[query.start : query.start + query.limit])
    end = query.start + len(shown)
    return contract.RulePage(
        demo=ledger.holds_demo, total=len(found), rules=shown, next=end if end < len(found) else None
    )


@handles(contract.RULE_HISTORY)
def history(call: Call, wanted: contract.RuleName) -> contract.RuleHistory:
    revisions = call.ledger().rules.get(wanted.rule_id, ())
    if not (seen := [each for each in reversed(revisions) if each.approved or _sees_drafts(call)]):
        raise NotFound(f"There is no rule {wanted.rule_id}.")
    today, shown, if_approved = call.engine.today(), tuple(reversed(seen)), call.rulebook.if_approved
    return contract.RuleHistory(
        revisions=[listed(each, today) for each in seen],
        today=today,
        timeline=timeline(shown),
        proposed=if_approved(shown, correction=False),
        corrected=if_approved(shown, correction=True),
    )


@handles(contract.LIST_FACTS)
def facts(call: Call, query: contract.FactQuery) -> contract.FactList:
    index = call.rule_index()
    scope = dict([scope_pair(query.scope)]) if query.scope else None
    found = index.select(scope, None if query.ever else call.engine.today())
    return contract.FactList(facts=dict(sorted(found.kinds().items())), choices=found.vocabulary.choices())


@handles(contract.READ_CASE)
def read_case(call: Call, typed: contract.TypedFacts) -> contract.ReadFacts:
    from konkyo.rules.batches import data_of

    compiled = entered(typed.rule)
    alone = InScope([compiled, *_declaring(call, compiled)])
    kinds = alone.kinds()
    for name in typed.rule.totals:
        kinds[name] = "number"
    found = {"choices": alone.vocabulary.choices(), "findings": list(islice(slips(compiled), FINDINGS_SHOWN))}
    return contract.ReadFacts.checked({"facts": kinds, "data": data_of(typed.cells, kinds), **found})


@handles(contract.TRY_RULE)
def try_rule(call: Call, trial: contract.Trial) -> RuleResult:
    compiled = entered(trial.rule)
    return try_case(compiled, trial.data, trial.as_of, call.engine.today(), _declaring(call, compiled))


def _declaring(call: Call, compiled: Compiled) -> list[Compiled]:
    """The declarations in force where the rule would be."""
    scope = {key: values[0] for key, values in compiled.rule.scope.items()}
    return call.rule_index().select(scope, call.engine.today()).declaring


@handles(contract.TEST_RULES)
def test(call: Call, given: contract.GivenRules) -> contract.TestReport:
    rules = [compiled for compiled, _ in _under_check(call, given)]
    today = call.engine.today()
    failed = [failure for each in rules for failure in failures(each, today)]
    return contract.TestReport(rules=len(rules), examples=sum(len(e.rule.examples) for e in rules), failures=failed)


@handles(contract.LINT_RULES)
def lint(call: Call, given: contract.GivenRules) -> contract.LintReport:
    rules = _under_check(call, given)
    findings = [found for each, _ in rules for found in lint_rule(each)]
    findings += clauses.findings(call, ((each.rule, revision) for each, revision in rules))
    return contract.LintReport(rules=len(rules), findings=findings)


def _under_check(call: Call, given: contract.GivenRules) -> list[tuple[Compiled, Revision | None]]:
    """The given rules, or else the stored ones that have not ended; each with its revision."""
    from konkyo.rules.files import read_rules

    if given.files or given.rules:
        return [(each.compiled, None) for each in read_rules(given.files, given.rules)]
    today = call.engine.today()
    stored = (each for revisions in call.ledger().rules.values() for each in revisions)
    return [
        (Compiled(each.rule, each.number), each)
        for each in stored
        if each.standing(today) in ("draft", "approved", "effective")
    ]


def _sees_drafts(call: Call) -> bool:
    return call.caller.may("edit") or call.caller.may("audit")
