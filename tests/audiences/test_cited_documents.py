import pytest

from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.rules import LOAD_RULES
from tests.audiences.support import MEMBER, PARKING, PAY, PAY_QUESTION, STAFF, ask, do, load, restricted

BAND = PAY.splitlines()[-1]
RULES = [
    {"id": "band", "statement": BAND, "expression": "yen <= 9000000", "source": {"document": "pay.md", "quote": BAND}},
    {
        "id": "yard",
        "statement": "Park in the north yard.",
        "expression": "yen > 0",
        "source": {"document": "parking.md"},
    },
]


@pytest.mark.parametrize("how", ["option", "front matter"])
def test_restricting_a_document_restricts_the_rules_that_cite_it(service, how):
    load(service, {"pay.md": PAY, "parking.md": PARKING})
    do(service, LOAD_RULES, rules=RULES)
    load(service, {"pay.md": PAY}, audience=["hr"]) if how == "option" else load(service, {"pay.md": restricted(PAY)})

    def told(caller):
        verdict = do(service, EVALUATE, caller, kind="offer", data={"yen": 9500000})
        assert verdict.verdict == "DENY"
        return verdict.model_dump_json() + ask(service, caller, PAY_QUESTION).model_dump_json()

    assert ("9,000,000" in told(STAFF), "9000000" in told(STAFF), "9,000,000" in told(MEMBER)) == (False, False, True)
    assert told(STAFF).count('"withheld":true') == 1
