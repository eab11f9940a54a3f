"""Having an LLM draft rules, from a statement or from a whole document."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from konkyo.base.errors import BadInput
from konkyo.contract import models as contract
from konkyo.contract.rule_definition import Rule
from konkyo.contract.rules import NewDraft
from konkyo.service.core import Call, handles
from konkyo.service.model_calls import error_of, llm_for, record_call

AT_ONCE = 4


@handles(contract.COMPOSE_RULE)
def compose_rule(call: Call, given: contract.PlainRule) -> contract.ComposedRule:
    from konkyo.rules import drafting

    drafting.check_plain(given.rule)
    drafted = drafting.draft(llm_for(call, "drafting", given), given.rule, _facts(call), call.engine.today())
    record_id, last = record_call(call, "drafting", given, drafted), drafted.attempts[-1]
    if last.fault:
        raise error_of(last.model, last.fault, record_id)
    if drafted.rule is None:
        raise BadInput("\n".join((f"No draft of {given.rule.id} was saved.", *last.problems)), trace_id=record_id)
    return contract.ComposedRule(
        rule=drafted.rule,
        revision=_save(call, drafted.rule, last.model),
        calls=[each.called for each in drafted.attempts],
        record_id=record_id,
    )


@handles(contract.COMPOSE_RULES)
def compose_rules(call: Call, given: contract.Regulation) -> contract.ComposedRules:
    """A few sections at a time, so that later ones name facts as earlier ones did, and a failure loses no draft."""
    from konkyo.rules.anchors import texts_of
    from konkyo.rules.compiled import Compiled
    from konkyo.rules.regulations import Regulation

    texts = texts_of(call.knowledge, call.engine.register("knowledge").version())
    regulation = Regulation(texts, given.document, call.engine.today())
    llm, facts, sections = llm_for(call, "drafting", given).for_drafting(), _facts(call), regulation.sections
    # A purge finds these records by the file's own name.
    given = given.model_copy(update={"document": regulation.file})
    done = contract.ComposedRules(document=regulation.file, drafts=[], without_obligation=[], unread=[], calls=[])
    for start in range(0, len(sections), AT_ONCE):
        call.progress("Drafting", start, len(sections))
        batch = sections[start : start + AT_ONCE]
        with ThreadPoolExecutor(AT_ONCE) as pool:
            results = list(pool.map(partial(regulation.draft, llm, known_facts=facts), batch))
        for section, result in zip(batch, results, strict=True):
            record_id = record_call(call, "drafting", given, result)
            done.calls.extend(result.attempts)
            if result.problem:
                done.unread.append(f"{section.label}: {result.problem}")
            elif not result.found:
                done.without_obligation.append(section.label)
            for each in result.found:
                done.drafts.append(contract.DraftedRule(**dict(each), revision=_save(call, each.rule, llm.endpoint.id)))
                facts.update(Compiled(each.rule).facts)
        if (fault := done.calls[0].fault) and all(each.fault for each in done.calls):
            raise error_of(llm.endpoint.id, fault, record_id)
    return done


def _facts(call: Call) -> set[str]:
    return {name for rule in call.rule_index().select(None, call.engine.today()).rules for name in rule.facts}


def _save(call: Call, rule: Rule, model: str) -> int:
    """Gives the draft's revision."""
    call.rulebook.draft(NewDraft(rule=rule, comment=f"Drafted by {model}."), call.caller.name)
    return max(each.number for each in call.ledger().rules[rule.id] if each.rule == rule)
