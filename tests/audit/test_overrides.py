"""A verdict that a person overrode is never shown as if it stood."""

import csv
import json

import pytest

from konkyo.audit.checks import Unproven
from konkyo.base import clock
from konkyo.cli import proofs
from konkyo.contract.corrections import CORRECT_VERDICT, NewCorrection
from konkyo.contract.erasure import ERASE, EraseOrder
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.operation import Caller
from konkyo.contract.proofs import EXPORT, LogQuery
from konkyo.contract.rules import LOAD_RULES
from konkyo.contract.traces import LIST_TRACES, TraceQuery
from tests.audit_support import ALWAYS, Folder, key_of

OWNER, CLERK = (Caller(name=name, roles={"ask", role}) for name, role in (("sato", "edit"), ("ito", "audit")))
REASON = "=合意済み\x9b"


@pytest.fixture
def denied(service):
    service.call(LOAD_RULES, LOAD_RULES.parse({"rules": [{"id": "R", "statement": "Few.", "expression": "n < 3"}]}))
    return service.call(EVALUATE, EVALUATE.parse({"kind": "order", "data": {"n": 9}})).trace_id


def correct(service, trace_id, verdict="ALLOW", caller=OWNER):
    return service.call(
        CORRECT_VERDICT, NewCorrection(trace_id=trace_id, verdict=verdict, reason=REASON), caller=caller
    )


def exported(service, **period):
    return list(proofs.export_lines(service, LogQuery(**ALWAYS | period)))


def sheet(service, path, **period):
    proofs.check_export(exported(service, **period), key_of(service.engine.store), path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        columns = ("trace_id", "outcome", "override", "override_reason", "override_by")
        return [tuple(row[name] for name in columns) for row in csv.DictReader(file)]


def test_the_newest_override_is_in_the_list_and_in_the_sheet_of_either_period(service, denied, tmp_path):
    between = clock.now()
    correct(service, denied, "NEEDS_CONFIRMATION")
    correct(service, denied)
    correct(service, denied, "NOT_APPLICABLE", CLERK)
    [listed] = service.call(LIST_TRACES, TraceQuery()).traces
    assert (listed.outcome, listed.override.verdict, listed.override.by) == ("DENY", "ALLOW", "sato")
    override = ("ALLOW", f"'{REASON}", "sato")
    for period, outcome in (({}, "DENY"), ({"end": between}, "DENY"), ({"start": between}, "")):
        assert sheet(service, tmp_path / "out.csv", **period) == [(denied, outcome, *override)]
    assert not any("\x9b" in line.decode() for line in exported(service))
    service.call(ERASE, EraseOrder(trace_ids=[denied]))
    assert sheet(service, tmp_path / "out.csv") == [(denied, "erased", "", "", "")]


def test_an_override_cannot_be_left_out_of_an_export_unnoticed(service, denied):
    correct(service, denied)
    lines, key = list(map(json.loads, exported(service))), key_of(service.engine.store)
    next(line for line in lines if line.get("record", {}).get("type") == "correction")["parts"] = []
    with pytest.raises(Unproven, match="withheld"):
        proofs.check_export((json.dumps(line).encode() for line in lines), key, None)
    lines[0]["format"] = 1
    assert "leaves overrides out" in proofs.check_export((json.dumps(line).encode() for line in lines), key, None)


def test_an_export_names_the_records_that_will_fail_its_check(service, denied, tmp_path):
    assert service.call(EXPORT, LogQuery(**ALWAYS)).problems == []
    Folder(tmp_path / "data").delete_payload(denied)
    assert [each.trace_id for each in service.call(EXPORT, LogQuery(**ALWAYS)).problems] == [denied]
