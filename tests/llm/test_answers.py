import json

import pytest

from konkyo.answers.judges import passages
from konkyo.answers.judges.llm import reading as checks
from konkyo.contract.erasure import ERASE
from konkyo.contract.replay import REPLAY, Replay
from tests.llm.handbook import LAPTOP, PARAPHRASE, PARKING, ask, load, observed, review_of, trace_of, trusted
from tests.llm.provider import HANG, Body, Raw, Status
from tests.llm.readers import agreeable, citing, quote, reading, reply, sentence
from tests.support import add, konkyo

PETS, ALLOWANCE = "Pets are not allowed in the office.", "出張の日当は3,000円とする。"
SURE = "出張の日当はいくら？"
FAULTS = [
    (Status(400), "rejected"),
    (Status(429), "busy"),
    (Status(500), "outage"),
    (HANG, "outage"),
    (Raw("Certainly! The answer is 2 hours."), "invalid"),
    (Raw('{"finding": "ans', "max_tokens"), "cut_off"),
    (Raw("", "refusal"), "refused"),
    (Body("<html>a proxy's page</html>"), "invalid"),
    (reply("answered"), "invalid"),
    (reply("not_stated", probability=7), "invalid"),
    (reply("answered", {"quotes": [{"passage": 99, "words": ""}], "sums": [], "text": ""}), "invalid"),
    (reply("answered", {"quotes": [{"passage": 1, "words": "within 5 hours"}], "sums": [], "text": ""}), "invalid"),
]


@pytest.fixture
def local(configured):
    return load(configured())


@pytest.fixture
def poor(local, configured, provider):
    return configured(llm=provider.endpoint(local_from=1.01))


@pytest.fixture
def llm(poor):
    return trusted(poor)


def kind(answer):
    return answer.decision.decision_type


def outcome(answer):
    return answer.decision, answer.generated_response, answer.quotation


def replayed(service, answer, **more):
    return service.call(REPLAY, Replay(trace_id=answer.trace_id, **more))


@pytest.mark.parametrize("adapter", ["anthropic", "openai"])
def test_a_qualified_model_asserts_a_paraphrase_in_one_call(local, configured, provider, adapter, monkeypatch):
    llm = trusted(configured(llm=provider.endpoint(adapter, price={"input": 1, "output": 5})))
    provider.model = citing("within 2 hours", "Within 2 hours, to the security desk.")
    assert kind(ask(local, PARAPHRASE)) != "assert"

    answer = ask(llm, PARAPHRASE)

    assert (kind(answer), answer.quotation, answer.warnings) == ("assert", LAPTOP, ())
    assert answer.generated_response == f"Within 2 hours, to the security desk. [1]\n\n[1] {LAPTOP}"
    assert answer.decision.confidence == 0.9688, "no more than its exam shows"
    assert [each["cost"] for each in observed(llm, answer, "reading")] == [0.0015]
    monkeypatch.setattr(checks, "flaws_of", lambda *_: ["name"])
    assert replayed(local, answer).result == "deterministic", "without the config, and under other checks"
    assert len(provider.received) == 1


def test_a_live_replay_blames_the_llm_for_another_reply(llm, provider):
    provider.model = citing(LAPTOP)
    answer = ask(llm, PARAPHRASE)
    assert replayed(llm, answer, live=True).result == "deterministic"
    provider.model = lambda _: reply("not_stated")
    assert replayed(llm, answer, live=True).layer == "llm"


def test_sentences_cite_their_own_passages_and_one_that_fails_gives_way_to_its_quotation(llm, provider):
    def model(case):
        return reply(
            "answered", sentence(case, PETS, "No, pets are not allowed."), sentence(case, PARKING, "It is up to $90.")
        )

    provider.model = reading(model)
    answer = ask(llm, "Can pets use the office parking?")
    assert answer.generated_response == f"No, pets are not allowed. [1]\n[2] {PARKING}\n\n[1] {PETS}"
    assert (answer.quotation, [each.content for each in answer.evidence]) == (f"{PETS}\n{PARKING}", [PETS, PARKING])


def test_no_sentence_stands_without_one_that_was_to_limit_it(llm, provider):
    def model(case):
        return reply(
            "answered", sentence(case, LAPTOP, "Within 2 hours."), sentence(case, PARKING, "It is $40 a month.")
        )

    provider.model = reading(model)
    assert ask(llm, "What of laptop losses in the parking garage?").generated_response == f"{LAPTOP}\n{PARKING}"


def test_a_yes_against_the_passage_is_not_sent(llm, provider):
    provider.model = citing("allowed in the office", "Yes, pets are allowed in the office.")
    answer = ask(llm, "Are pets allowed in the office?")
    assert (answer.generated_response, answer.quotation) == (PETS, None)


def test_a_translation_is_labelled_and_has_its_original_beneath(llm, provider):
    provider.model = citing(ALLOWANCE, "The daily allowance is 3,000 yen.")
    lines = ask(llm, "How much is the allowance that the rules call 日当 in yen?").generated_response.splitlines()
    assert lines == [
        "The daily allowance is 3,000 yen. [1]",
        "(Translated by a model. The original follows.)",
        "",
        f"[1] {ALLOWANCE}",
    ]


def test_each_question_of_a_message_has_its_own_call_and_citation(llm, provider):
    provider.model = reading(
        lambda case: reply(
            "answered", sentence(case, *((PETS, "No, they are not.") if "pets" in case["question"] else (LAPTOP,)))
        )
    )
    answer = ask(llm, f"Are pets allowed in the office? {PARAPHRASE}")
    assert (kind(answer), answer.quotation, len(provider.received)) == ("assert", f"{PETS}\n\n{LAPTOP}", 2)
    assert replayed(llm, answer).result == "deterministic"


def test_it_may_defer_ask_back_show_a_conflict_or_answer_in_part(llm, provider):
    def asked(model):
        provider.model = reading(model)
        return ask(llm, "What is the bicycle allowance?")

    assert kind(asked(lambda _: reply("not_stated"))) == "defer"
    back = asked(lambda _: reply("depends", options=["$25", "$35", "a made-up case"]))
    assert (kind(back), back.generated_response) == ("ask", "Which do you mean: $25 or $35?")
    both = asked(lambda case: reply("conflict", sentence(case, "$25", "It is $25."), rivals=[quote(case, "$35")]))
    assert (kind(both), both.generated_response.splitlines()[0], len(both.evidence)) == (
        "hedge",
        "The sources disagree.",
        2,
    )
    assert kind(asked(lambda case: reply("partly", sentence(case, "$25")))) == "hedge"


def test_another_product_code_binds_even_a_qualified_model(llm, provider):
    provider.model = citing("500 sheets")
    assert kind(ask(llm, "How many sheets does the Model X300 printer take?")) == "defer"


def test_a_verbatim_document_is_never_reworded(local, configured, provider):
    steps = "Press checklist\n\n1. Lock the power off.\n2. Put the block under the ram."
    add(local, {"press.txt": steps})
    llm = trusted(configured(llm=provider.endpoint(local_from=1.01), verbatim=["press.txt"]))
    provider.model = citing("Lock the power off.", "Lock the power.")
    answer = ask(llm, "What is on the press checklist?")
    assert (answer.generated_response, answer.quotation, answer.verbatim) == (steps, None, True)


def test_what_is_for_other_groups_is_hedged(llm, provider):
    add(llm, {"quay.md": "---\napplies_to: [quay]\n---\nThe ferry pass is free."})
    provider.model = citing("The ferry pass is free.")
    answer = ask(llm, "What does the ferry pass cost?")
    assert (kind(answer), answer.generated_response.splitlines()[-1]) == ("hedge", "This applies only to: quay.")


@pytest.mark.parametrize(
    ("text", "worded"),
    [
        ("Within 2 hours.", True),
        ("After your divorce, within 2 hours.", False),
        ("Heartbroken people have 2 hours.", False),
    ],
)
def test_a_follow_up_is_read_with_the_earlier_turn_and_keeps_no_word_of_it(llm, provider, text, worded):
    provider.model = citing(LAPTOP, text)
    first = ask(llm, "Who do I tell of a laptop lost in my divorce?")
    second = ask(llm, "And how quickly?", previous_trace_id=first.trace_id)
    assert "divorce" in provider.received[-1].data["earlier"][0]
    llm.call(ERASE, ERASE.parse({"trace_ids": [first.trace_id]}))
    kept = trace_of(llm, second).model_dump_json()
    assert (kind(second), "divorce" in kept, text in kept) == ("assert", False, worded)


def test_a_sure_local_answer_costs_no_call(local, configured, provider):
    llm = trusted(configured(llm=provider.endpoint(local_from=0.8, intent=False)))
    assert (outcome(ask(llm, SURE)), provider.received) == (outcome(ask(local, SURE)), [])


def test_the_large_model_reads_what_the_local_judge_finds_hard(local, configured, provider):
    tiers = {tier: provider.endpoint(model=tier) for tier in ("small", "large")}
    llm = trusted(configured(llm=tiers | {"local_from": 1.01}))
    provider.model = lambda _: reply("not_stated")
    assert [review_of(llm, ask(llm, each))["model"] for each in (SURE, "Who paints the kitchen roof?")] == [
        "openai:small",
        "openai:large",
    ]


@pytest.mark.parametrize(("probability", "raised"), [(0.4, "hedge"), (0.1, "defer")])
def test_an_unqualified_model_raises_only_a_near_defer_and_only_to_a_hedge(
    poor, provider, monkeypatch, probability, raised
):
    judge = passages.judge_documents
    monkeypatch.setattr(
        passages, "judge_documents", lambda *given: judge(*given).model_copy(update={"probability": probability})
    )
    provider.model = citing(LAPTOP, "Report it within 2 hours.")
    answer = ask(poor, PARAPHRASE)
    assert (kind(answer), answer.generated_response == LAPTOP, answer.quotation) == (raised, raised == "hedge", None)
    assert "has not passed" in answer.warnings[0]


def test_an_unqualified_model_may_lower_an_assert_and_never_causes_one(local, poor, provider):
    provider.model = reading(agreeable)
    for question in (SURE, PARAPHRASE, "What is the bicycle allowance?"):
        assert outcome(ask(poor, question)) == outcome(ask(local, question)) or kind(ask(local, question)) == "defer"
    provider.model = lambda _: reply("not_stated")
    assert (kind(ask(local, SURE)), kind(ask(poor, SURE))) == ("assert", "hedge")


def test_whatever_goes_wrong_the_local_answer_stands_and_the_reply_says_so(local, configured, provider):
    for fault, name in FAULTS:
        llm = trusted(configured(llm=provider.endpoint(timeout=0.5 if fault == HANG else 120)))
        provider.model = lambda _, fault=fault: fault
        answer = ask(llm, PARAPHRASE)
        assert (outcome(answer), review_of(llm, answer)["fault"]["kind"]) == (outcome(ask(local, PARAPHRASE)), name)
        assert "gave no usable reply" in answer.warnings[0]


def test_the_command_says_that_the_provider_refused(local, provider, tmp_path):
    provider.model = lambda _: Status(400)
    (config := tmp_path / "konkyo.yaml").write_text(json.dumps({"models": "none", "llm": provider.endpoint()}))
    done = konkyo("ask", PARAPHRASE, "--data", tmp_path / "data", "--config", config)
    assert "the provider answered 400" in done.stderr
