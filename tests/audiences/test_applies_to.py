import pytest

from konkyo.contract.rules import LOAD_RULES
from tests.audiences.support import ask, do, load, person

QUESTION = "How many days of bereavement leave do I get?"
LEAVE = "# Bereavement leave\n\nEmployees get {} days of bereavement leave.\n"


@pytest.fixture(params=["front matter", "option", "column"])
def service(service, request):
    for group, days in (("tokyo", 7), ("canada", 3)):
        if request.param == "column":
            load(service, {f"{group}.csv": f"content,applies_to\n{LEAVE.format(days).splitlines()[-1]},{group}\n"})
        elif request.param == "option":
            load(service, {f"leave-{days}.md": LEAVE.format(days)}, applies_to=[group])
        else:
            load(service, {f"leave-{days}.md": f"---\napplies_to: [{group}]\n---\n{LEAVE.format(days)}"})
    return service


def test_each_asker_gets_the_rule_of_their_own_group(service):
    for group, days in (("tokyo", "7 days"), ("canada", "3 days")):
        answer = ask(service, person("sam", groups=[group, "sales"]), QUESTION)
        assert (answer.decision.decision_type, days in answer.generated_response) == ("assert", True)


@pytest.mark.parametrize("groups", [[], ["sales"], ["tokyo", "canada"]])
def test_where_the_group_is_unknown_and_the_rules_differ_it_asks(service, groups):
    asker = person("sam", groups=groups)
    asked = ask(service, asker, QUESTION)
    assert asked.decision.decision_type == "ask"
    assert "3 days" in ask(service, asker, "Canada", previous_trace_id=asked.trace_id).generated_response


def test_anyone_may_ask_about_another_groups_rule(service):
    answer = ask(
        service, person("sam", groups=["tokyo"]), "How many days of bereavement leave do employees get in Canada?"
    )
    assert ("3 days" in answer.generated_response, "7 days" in answer.generated_response) == (True, False)


@pytest.mark.parametrize(("places", "groups"), [(["canada", "tokyo"], []), (["canada"], []), (["canada"], ["tokyo"])])
def test_a_rules_statement_does_not_answer_for_everyone_what_is_for_one_group(service, places, groups):
    question, sentence = "How many days is study leave?", "Study leave is at most {} days."
    for days, place in enumerate(places, 5):
        load(service, {f"study-{days}.md": f"# Study\n\n{sentence.format(days)}"}, applies_to=[place])
    asker = person("tom", groups=groups)
    before = ask(service, asker, question)
    do(service, LOAD_RULES, rules=[{"id": "R", "statement": sentence.format(5), "source": {"document": "study-5.md"}}])
    after = ask(service, asker, question)
    assert after.decision.decision_type != "assert"
    assert after.generated_response == before.generated_response
