import pytest

from konkyo.base.errors import BadInput, Conflict
from konkyo.contract.rules import LOAD_RULES, RETIRE_RULES, RuleLoad
from konkyo.rules.files import collect
from konkyo.sdk.demo import load_demo
from tests.rules.support import check, files

HR = files("- {id: 1, statement: Hours, scope: {domain: hr}, expression: hours <= 45}", "hr.yaml")
FINANCE = "- {id: 1, statement: Cost, scope: {domain: finance}, expression: cost <= 9, valid_from: 2020-01-01}"


def add(service, given):
    return service.call(LOAD_RULES, RuleLoad(files=given))


def test_another_departments_file_cannot_end_a_rule_by_reusing_its_id(service):
    finance = files(FINANCE, "finance.yaml")
    with pytest.raises(Conflict, match=r"a rule for hr, from hr\.yaml"):
        add(service, HR + finance)
    add(service, HR)
    with pytest.raises(Conflict):
        add(service, finance)
    assert check(service, {"hours": 52, "cost": 1}).verdict == "DENY"
    service.call(RETIRE_RULES, RETIRE_RULES.parse({"rule_ids": ["1"]}))
    add(service, finance)
    assert check(service, {"hours": 52, "cost": 1}).verdict == "ALLOW"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("statement: Overtime, expression: hours <= 45", "statement: Meals, expression: cost <= 9"),
        ("statement: Gifts are declined.", "statement: Visitors wear a badge at all times."),
        ("statement: Be kind., scope: {site: tokyo}", "statement: Be kind., scope: {site: osaka}"),
    ],
)
def test_an_unrelated_rule_in_another_file_is_not_taken_for_a_revision(service, first, second):
    add(service, files(f"- {{id: 1, {first}}}", "a.yaml"))
    with pytest.raises(Conflict, match=r"the id 1 is that of a rule .* from a\.yaml"):
        add(service, files(f"- {{id: 1, {second}}}", "b.yaml"))


def test_a_sheet_of_rules_in_a_folder_is_never_passed_over(tmp_path):
    (tmp_path / "a.yaml").write_text("- Be kind.")
    (tmp_path / "README.md").write_text("Our rules.")
    assert [file.name for file in collect([tmp_path])] == ["a.yaml"]
    (tmp_path / "b.xls").touch()
    with pytest.raises(BadInput, match=r"b\.xls: this kind of sheet"):
        collect([tmp_path])


def test_the_first_rules_of_ones_own_say_that_the_demo_goes(service):
    load_demo(service.engine)
    assert "removes the demo" in add(service, HR).summary()
    assert "demo" not in add(service, files(FINANCE, "hr.yaml")).summary()


def test_a_rule_may_change_its_domain_or_its_file(service):
    add(service, HR)
    assert add(service, files(FINANCE, "hr.yaml")).published
    assert add(service, files(FINANCE.replace("9", "8"), "renamed.yaml")).published
