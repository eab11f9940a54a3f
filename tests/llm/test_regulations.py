import json

import pytest

from konkyo.audit.erasure import holds_text
from konkyo.base.errors import NotFound, Unavailable
from konkyo.contract.erasure import PURGE
from konkyo.contract.models import COMPOSE_RULES
from konkyo.contract.rules import APPROVE_RULE, RULE_CLAUSE, SEARCH_RULES
from tests.llm.provider import Status
from tests.llm.test_rules import evaluate, proposal
from tests.support import add, konkyo

LIMIT, TASTE = "A gift may cost at most 5,000 yen.", "A gift must be in good taste."
CLAUSES = {"Purpose": "This is about gifts.", "Limit": LIMIT, "Taste": TASTE, "Record": "Keep the receipt."}
GIFTS = "# Gifts\n" + "".join(f"\n## {heading}\n\n{text}\n" for heading, text in CLAUSES.items())


def drafter(request):
    if "previous" in request.data:
        return proposal("amount <= 5000")
    found = {
        "Limit": [("at most 5,000 yen", proposal("amount <= 9000"))],
        "Taste": [(TASTE, proposal("", computable=False))],
        "Record": [("Burn the receipt.", proposal("amount <= 5000"))],
    }.get(request.data["clause"]["headings"][-1], ())
    return {"obligations": [{"words": words, "modality": "MUST", "formula": formula} for words, formula in found]}


@pytest.fixture
def service(configured, provider):
    provider.model = drafter
    add(opened := configured(llm=provider.endpoint()), {"gifts.md": GIFTS})
    return opened


def compose(service, name="gifts"):
    return service.call(COMPOSE_RULES, COMPOSE_RULES.parse({"document": name}))


def test_each_obligation_is_a_draft_in_the_documents_words_and_tied_to_its_clause(service):
    done = compose(service)

    limit, taste = done.drafts
    assert (limit.rule.statement, limit.rule.expression, limit.problems) == (LIMIT, "amount <= 5000", ())
    assert (taste.rule.statement, taste.rule.expression, "judgement" in taste.problems[0]) == (TASTE, None, True)
    assert (done.without_obligation, done.unread) == (
        ["Purpose"],
        ["Record: the model quoted words that are not in it"],
    )
    assert evaluate(service, {"amount": 7000}).verdict == "NOT_APPLICABLE"
    service.call(APPROVE_RULE, APPROVE_RULE.parse({"rule_id": limit.rule.id, "revision": limit.revision}))
    assert evaluate(service, {"amount": 7000}).verdict == "DENY"
    assert [
        each.content for each in service.call(RULE_CLAUSE, RULE_CLAUSE.parse({"rule_id": limit.rule.id})).passages
    ] == [LIMIT]
    assert [each.rule.id for each in compose(service).drafts] == [limit.rule.id, taste.rule.id]


def test_a_draft_has_its_documents_audience(service):
    add(service, {"board.md": f"---\naudience: [board]\n---\n{GIFTS}"})
    assert {each.rule.audience for each in compose(service, "board.md").drafts} == {("board",)}


def test_a_draft_does_not_count_before_the_start_that_its_document_states(service):
    add(service, {"gifts.md": f"{GIFTS}\n## Start\n\nThis policy takes effect on 1 April 2099.\n"})
    limit, taste = compose(service).drafts
    assert (str(limit.rule.valid_from), str(taste.rule.valid_from), limit.problems) == ("2099-04-01", "2099-04-01", ())
    service.call(APPROVE_RULE, APPROVE_RULE.parse({"rule_id": limit.rule.id}))
    assert evaluate(service, {"amount": 4000}).verdict == "NOT_APPLICABLE"


def test_a_wrong_name_or_a_dead_provider_is_an_error_and_saves_nothing(service, provider):
    with pytest.raises(NotFound, match=r"gifts\.md comes close"):
        compose(service, "gift.md")
    provider.model = lambda _: Status(400)
    with pytest.raises(Unavailable, match="answered 400"):
        compose(service)
    assert service.call(SEARCH_RULES, SEARCH_RULES.parse({"status": "any"})).rules == []


def test_the_command_lists_what_was_left_plain(service, provider, tmp_path):
    (config := tmp_path / "konkyo.yaml").write_text(json.dumps({"models": "none", "llm": provider.endpoint()}))
    done = konkyo("compose", "--document", "Gifts", "--config", config, "--data", tmp_path / "data")
    assert "gifts.md Taste" in done.stdout.partition("Left as plain statements:")[2], done.stderr
    assert (done.returncode, "2 drafts, 1 with a formula" in done.stdout) == (1, True)


def test_a_purge_erases_the_drafting_records_of_that_document_alone(service):
    add(service, {"other.md": GIFTS.replace("Gifts", "Presents")})
    compose(service, "Gifts")
    compose(service, "other.md")
    service.call(PURGE, PURGE.parse({"name": "gifts.md"}))
    assert list(map(holds_text, service.engine.store.log.recent(["drafting"]))) == [True] * 4 + [False] * 4
