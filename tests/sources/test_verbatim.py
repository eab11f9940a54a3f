import pytest

from tests.sources.support import ask, configured, kind, replay
from tests.support import add

STEPS = "\n".join(f"{n}. Turn dial {n} to the left until it clicks, and wait for its lamp." for n in range(1, 30))
DRILL = f"# Closing down\n\n{STEPS}\n\n## Afterwards\n\nThe vault key goes to the porter."
QUESTION = "Where does the vault key go?"


@pytest.mark.parametrize("pattern", ["drills/*", "Closing.md"])
def test_a_marked_document_comes_whole_and_replays_without_the_config(tmp_path, pattern):
    with configured(tmp_path, verbatim=[pattern]) as service:
        add(service, {"drills/closing.md": f"---\ntitle: Drill\n---\n{DRILL}\n", "gate.md": "The gate opens at 6:00."})
        answer = ask(service, QUESTION)
        assert not ask(service, "When does the gate open?").verbatim
    assert (answer.verbatim, answer.generated_response, answer.evidence[0].content) == (True, DRILL, DRILL)
    with configured(tmp_path) as bare:
        assert replay(bare, answer).result == "deterministic"
        assert ask(bare, QUESTION).generated_response == "Afterwards\nThe vault key goes to the porter."


def test_a_marked_document_that_is_too_long_is_not_cut(tmp_path):
    with configured(tmp_path, verbatim=["*.md"]) as service:
        add(service, {"closing.md": DRILL + "\n" * 70_000 + "Go home."})
        answer = ask(service, QUESTION)
    assert kind(answer) == "defer"
    assert "may only be given whole" in answer.generated_response


def test_a_marked_document_is_hedged_if_any_part_of_it_starts_later(tmp_path):
    later = "\n\n## Alarm\n\nThis section takes effect on 1 April 2999. Set the alarm last."
    with configured(tmp_path, verbatim=["*.md"]) as service:
        add(service, {"closing.md": DRILL + later})
        answer = ask(service, QUESTION)
        assert (kind(answer), answer.verbatim, "later start date" in answer.generated_response) == ("hedge", True, True)
        assert replay(service, answer).result == "deterministic"
    with configured(tmp_path) as bare:
        assert kind(ask(bare, QUESTION)) == "assert"
