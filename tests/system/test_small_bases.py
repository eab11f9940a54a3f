"""Three entries must work as well as thousands, with the real models and without."""

import pytest

from konkyo.contract.asking import ASK, Question
from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from tests.support import add

BASES = {
    "ja": (
        ["製品Aは月額1000円で利用できます。", "返品は購入から30日以内に受け付けます。", "営業時間は9:00〜18:00です。"],
        {"製品Aの月額は？": "assert", "製品Ａの月額は?": "assert", "製品Bの月額は？": "defer", "あれは？": "ask"},
    ),
    "en": (
        ["Product A costs 1000 yen per month.", "Returns are accepted within 30 days.", "We are open 9:00-18:00."],
        {
            "How much is Product A per month?": "assert",
            "What is the monthly price of Product A?": "assert",
            "How much is Product B per month?": "defer",
            "What about that?": "ask",
        },
    ),
}


@pytest.mark.parametrize("config", [{}, {"models": "none"}], ids=["models", "none"])
@pytest.mark.parametrize("language", BASES)
def test_present_asserts_absent_defers_and_vague_asks(tmp_path, config, language):
    entries, expected = BASES[language]
    with open_service(tmp_path, Config.checked(config)) as service:
        add(service, {"base.csv": "\n".join(["content", *entries])})
        service.engine.prepare()
        answers = {text: service.call(ASK, Question(text=text)) for text in expected}
    assert {text: answer.decision.decision_type for text, answer in answers.items()} == expected
    for text, answer in answers.items():
        assert (answer.generated_response == entries[0]) == (expected[text] == "assert")
