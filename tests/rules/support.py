from datetime import date

from konkyo.base.exact import read
from konkyo.contract.evaluating import EVALUATE, Subject
from konkyo.contract.knowledge import File
from konkyo.contract.rule_definition import Rule
from konkyo.contract.rules import LOAD_RULES, RuleLoad
from konkyo.rules.compiled import Compiled
from konkyo.rules.examples import try_case

TODAY = date(2026, 6, 15)
R_042 = """
rules:
  - id: R-042
    statement: 残業は月45時間まで。36協定届出済みの場合のみ例外
    kind: computational
    modality: MUST
    severity: HIGH
    scope: {domain: hr}
    applies_when: event_type == "overtime"
    expression: hours <= 45
    exception: has_36_agreement
    valid_from: 2025-04-01
"""


def rule(expression=None, **fields):
    return Rule.checked({"id": "R", "statement": "A rule.", "expression": expression, **fields})


def tried(checked, data):
    return try_case(Compiled(rule(checked) if isinstance(checked, str) else checked), read(data), None, TODAY)


def files(text, name="rules.yaml"):
    return [File(name=name, data=text.encode())]


def load(service, *given, **options):
    """The text of a YAML file, or rules."""
    fields = {"files": files(given[0])} if isinstance(given[0], str) else {"rules": list(given)}
    return service.call(LOAD_RULES, RuleLoad(**fields, **options))


def check(service, data, **fields):
    return service.call(EVALUATE, Subject.checked({"kind": "event", "data": data, **fields}))
