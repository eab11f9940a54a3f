import pytest

from konkyo.answers.llm.wording import Sentence, flaws_in
from konkyo.contract.entries import Passage

LEAVE = "Part-time staff may take up to 10 days of leave."
PRICES = "Plan A costs $10 and Plan B costs $20."
PROVISO = "日当は3,000円を支給する。ただし、日帰りの場合は支給しない。"
DEADLINE = "Claims are sent to Dana Reyes by the end of March."


def flaws(source, text, quote=None, *, entailed=True, answer=None):
    passage = Passage(id="p", entry_id="p", content=source, source_uri="")
    start = source.find(answer or source)
    sentences = [Sentence(text=text, passage=1, quote=quote or source)]
    return flaws_in(sentences, passage, (0, len(source)), (start, start + len(answer or source)), lambda *_: entailed)


@pytest.mark.parametrize(
    ("source", "text", "flaw"),
    [
        (LEAVE, "Part-time staff may take up to 12 days of leave.", "number"),
        (LEAVE, "Part-time staff may take up to 10 weeks of leave.", "number"),
        (LEAVE, "Part-time staff may take up to fifty days of leave.", "number"),
        (LEAVE, "Part-time staff may not take up to 10 days of leave.", "negation"),
        (LEAVE, "Part-time staff may take at least 10 days of leave.", "qualifier"),
        (LEAVE, "Part-time staff must take up to 10 days of leave.", "qualifier"),
        (LEAVE, "You may take up to 10 days of leave.", "omission"),
        (LEAVE, 'Part-time staff may take up to 10 days of "paid holiday".', "quotation"),
        (LEAVE, f"{LEAVE} See https://leave.example/form.", "name"),
        (LEAVE, f"Yes. {LEAVE}", "name"),
        (DEADLINE, DEADLINE.replace("Dana", "Dan"), "name"),
        (DEADLINE, DEADLINE.replace("March", "May"), "name"),
        (DEADLINE, DEADLINE.replace("March", "april"), "number"),
        (PRICES, "Plan A costs $20.", "omission"),
        (PRICES, "Plan A costs $20 and Plan B costs $10.", "meaning"),
        ("The company pays the employee.", "The employee pays the company.", "meaning"),
        ("会社が社員に支払う。", "社員が会社に支払います。", "meaning"),
        ("会社が社員に支払う。", "会社に社員が支払います。", "meaning"),
        ("会社が社員に支払う。", "会社が社員に支払われる。", "meaning"),
        ("The company pays the employee.", "The company is paid by the employee.", "meaning"),
        ("The capital of Canada is Ottawa.", "Canada is the capital of Ottawa.", "meaning"),
        ("Use 1.5 ml of oil and 15 ml of water.", "Use 15 ml of oil and 1.5 ml of water.", "meaning"),
        (PROVISO, "日当は3,000円を支給しない。ただし、日帰りの場合は支給する。", "meaning"),
        ("Steps:\n- Stop it.\n- Lock it.", "Steps: - Stop it. - Lock it.", "meaning"),
        ("The limit is 1.5 kg.", "The limit is 15 kg.", "number"),
        ("Keep it at 18 degrees.", "Keep it at -18 degrees.", "number"),
        ("Quote 12345678901234567890 to us.", "Quote 12345678901234567891 to us.", "number"),
        ("Smoking is prohibited.", "Smoking is fine.", "negation"),
        (PROVISO, "日当は3,000円を支給します。", "negation"),
        (PROVISO, PROVISO.replace("3,000", "3万"), "number"),
        ("申請は総務部に提出する。", "申請は人事部に提出します。", "name"),
        ("副業を認める。", "副業を認めません。", "negation"),
        ("第3条により支給する。", "第4条により支給します。", "number"),
        (LEAVE, LEAVE * 20, "length"),
    ],
)
def test_code_finds_the_flaw_even_if_the_entailment_model_is_fooled(source, text, flaw):
    assert flaw in flaws(source, text)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("副業を認める。", "いいえ。副業を認めます。"),
        ("Staff with a car get the permit.", "Staff get the permit."),
    ],
)
def test_any_change_beyond_inflection_needs_the_entailment_model(source, text):
    assert flaws(source, text, entailed=False) == {"meaning"}


@pytest.mark.parametrize(
    ("source", "text", "entailed"),
    [
        (PRICES, PRICES, False),
        (PROVISO, "日当は3,000円を支給します。ただし、日帰りの場合は支給しません。", False),
        ("届け出なければならない。", "届け出なければなりません。", False),
        (LEAVE, "Part-time staff can use up to ten days of leave.", True),
        ("Employees receive 20 days of paid leave.", "You get 20 days of paid leave.", True),
        ("会社が社員に支払う。", "会社は社員に支払います。", True),
    ],
)
def test_faithful_wording_passes(source, text, entailed):
    assert flaws(source, text, entailed=entailed) == set()


def test_a_sentence_must_cite_verbatim_text_and_is_held_to_that_sentence_alone():
    source = "Lunch costs $5. Dinner costs $9."
    assert flaws(source, "Lunch costs $5.", "Lunch is $5") == {"citation"}
    assert "number" in flaws(source, "Lunch costs $9.", "Lunch costs", answer="Lunch")
    assert flaws(source, "Dinner costs $9.", "Dinner costs", answer="Lunch") == {"omission"}
    assert flaws(source, "Lunch costs $5.", "Lunch costs", answer="Lunch") == set()
