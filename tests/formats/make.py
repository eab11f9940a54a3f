"""Writes the stored sample of today's format: python -m tests.formats.make

Once a format has been released, its sample is never made again. The next format gets a folder of its own.
"""

import json
import shutil
import tempfile
from pathlib import Path

from konkyo.audit.records import FORMAT
from konkyo.cli import proofs
from konkyo.contract.asking import ASK
from konkyo.contract.audit import SEAL, VERIFY
from konkyo.contract.corrections import CORRECT_VERDICT
from konkyo.contract.erasure import ERASE, PURGE, SET_RETENTION
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.keys import CREATE_KEY, REVOKE_KEY
from konkyo.contract.marks import MARK_ANSWER
from konkyo.contract.proofs import RECEIPT, LogQuery
from konkyo.contract.review import CLOSE_REVIEW
from konkyo.contract.rules import DRAFT_RULE, LOAD_RULES
from konkyo.pipeline.config import Config
from konkyo.policy.shipped import shipped
from konkyo.sdk.backups import back_up
from konkyo.sdk.embedded import open_service
from konkyo.service.calibration import Recalibration
from tests.audit_support import ALWAYS
from tests.support import add

SAMPLES = Path(__file__).parent
PASSPHRASE = "a sample, and no secret"
CONFIG = {
    "models": "none",
    "taboo": {"rules": [{"id": "merger", "phrases": ["secret merger"]}]},
    "glossary": [["canteen", "cafeteria"]],
}
FILES = {
    "canteen.md": "# Canteen\n\nThe canteen has 120 seats.\n\nThe canteen opens at 11:30.",
    "休暇.csv": "id,content\nleave-1,年次有給休暇は20日です。\nleave-2,慶弔休暇は5日です。\n",
}
RULE = {"kind": "computational", "modality": "MUST", "valid_from": "2000-01-01"}
OVERTIME = RULE | {"id": "R-1", "statement": "残業は月45時間まで", "expression": "hours <= 45", "exception": "agreed"}
DRAFT = RULE | {"id": "R-2", "statement": "A gift is worth at most 5,000 yen.", "expression": "yen <= 5000"}
FACTS = ({"hours": 45}, {"hours": {"$number": "45.000000000000000001"}, "agreed": False}, {"hours": 52})


def fill(service):
    """Gives what a later version must still find."""

    def call(operation, request_id=None, **fields):
        return service.call(operation, operation.parse(fields), request_id=request_id).model_dump(mode="json")

    add(service, FILES | {"canteen.md": "The canteen has 80 seats.", "pay.md": "The zookeeper earns 98765 yen."})
    erased = [call(ASK, text=text)["trace_id"] for text in ("What does the zookeeper earn?", "Is Wolfeschlegel away?")]
    call(PURGE, name="pay.md")
    call(ERASE, trace_ids=erased[1:])
    answers = [call(ASK, "first", text="How many seats does the canteen have?")]
    add(service, FILES)
    answers += [
        call(ASK, text=text) for text in ("Who built the pier?", "Any secret merger?", "年次有給休暇は何日ですか")
    ]
    answers.append(call(ASK, text="慶弔休暇は？", previous_trace_id=answers[-1]["trace_id"]))
    call(LOAD_RULES, rules=[OVERTIME])
    call(DRAFT_RULE, rule=DRAFT)
    verdicts = [call(EVALUATE, kind="overtime", data=facts) for facts in FACTS]
    own = shipped().confidence.model_copy(
        update={"calibration": "own", "based_on": shipped().confidence.id, "fitted_for": {}}
    )
    service.engine.policies.amend(Recalibration(calibration=own), "local")
    answers.append(call(ASK, text="When does the canteen open?"))
    keys = [call(CREATE_KEY, name=name, roles=["ask", "audit"]) for name in ("ann", "bo")]
    call(REVOKE_KEY, key_id=keys[1]["key_id"])
    call(SET_RETENTION, days=36500)
    call(CLOSE_REVIEW, trace_ids=[answers[1]["trace_id"]])
    return {
        "answers": answers,
        "verdicts": verdicts,
        "erased": erased,
        "keys": [each["key"] for each in keys],
        "mark": call(MARK_ANSWER, trace_id=answers[0]["trace_id"], right=False, comment="It has grown."),
        "correction": call(CORRECT_VERDICT, trace_id=verdicts[1]["trace_id"], verdict="ALLOW", reason="Rounding."),
        "receipt": call(RECEIPT, trace_id=answers[3]["trace_id"]),
        "checkpoint": call(SEAL)["checkpoint"],
        "records": call(VERIFY)["records"],
        "public_key": str(proofs.key_of(service)),
    }


def main():
    sample = SAMPLES / f"format-{FORMAT}"
    with tempfile.TemporaryDirectory() as scratch:
        (made := Path(scratch, "sample")).mkdir()
        with open_service(data := Path(scratch, "data"), Config.checked(CONFIG)) as service:
            expected = json.dumps(fill(service), ensure_ascii=False)
            (made / "expected.json").write_text(expected + "\n", encoding="utf-8")
            (made / "export.jsonl").write_bytes(b"".join(proofs.export_lines(service, LogQuery(**ALWAYS))))
        assert back_up(data, made / "backup.zip", lambda: PASSPHRASE).ok
        shutil.copytree(made, sample, dirs_exist_ok=True, copy_function=shutil.copyfile)
    print(f"Wrote {sum(path.stat().st_size for path in sample.iterdir()):,} bytes to {sample}.")


if __name__ == "__main__":
    main()
