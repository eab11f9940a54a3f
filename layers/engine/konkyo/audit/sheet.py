"""The traces of an export as CSV that a spreadsheet opens safely."""

import csv
import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any, TextIO

from konkyo.audit.offline import Exported
from konkyo.base.spreadsheets import inert
from konkyo.contract.proofs import CORRECTION

COLUMNS = ("time", "trace_id", "caller", "input", "outcome", "confidence", "response", "evidence")
OVERRIDE_COLUMNS = ("override", "override_reason", "override_by", "override_time")

Row = dict[str, Any]


class Sheet:
    """An override comes after its trace, so the rows wait in `aside` until all are known."""

    def __init__(self, aside: TextIO) -> None:
        self._aside = aside
        self._overrides: dict[str, tuple[str, Row]] = {}

    def add(self, exported: Exported) -> None:
        moment = datetime.fromisoformat(exported.record.time).astimezone().isoformat(" ", "seconds")
        if CORRECTION in exported.parts:
            self._note(exported, moment)
            return
        row: Row = {"time": moment, "trace_id": exported.record.id, "outcome": "erased"}
        if exchange := exported.parts.get("exchange"):
            row["caller"] = json.loads(exported.parts["caller"])
            try:
                row |= _cells(json.loads(exchange))
            except (LookupError, TypeError, AttributeError):
                # Another version of the engine wrote it.
                row |= {"outcome": exported.record.type, "response": exchange}
        self._aside.write(f"{json.dumps(row)}\n")

    def write(self, file: TextIO) -> None:
        writer = csv.DictWriter(file, (*COLUMNS, *OVERRIDE_COLUMNS), quoting=csv.QUOTE_ALL)
        writer.writeheader()
        writer.writerows({column: inert(str(cell)) for column, cell in row.items()} for row in self._rows())

    def _note(self, correction: Exported, moment: str) -> None:
        said, by = (json.loads(correction.parts[name]) for name in (CORRECTION, "caller"))
        newest, _ = self._overrides.get(said["trace_id"], ("", {}))
        if said["overrides"] and correction.record.id > newest:
            cells = zip(OVERRIDE_COLUMNS, (said["verdict"], said["reason"], by, moment), strict=True)
            self._overrides[said["trace_id"]] = correction.record.id, dict(cells)

    def _rows(self) -> Iterator[Row]:
        overrides = {trace_id: cells for trace_id, (_, cells) in self._overrides.items()}
        self._aside.seek(0)
        for row in map(json.loads, self._aside):
            yield row | overrides.pop(row["trace_id"], {})
        # Those of verdicts from before the period.
        yield from ({"trace_id": trace_id, **cells} for trace_id, cells in overrides.items())


def _cells(exchange: Any) -> dict[str, Any]:
    given, reply = exchange["input"], exchange["reply"]
    cells = {"input": given.get("text") or json.dumps(given, ensure_ascii=False)}
    if reply is None:
        return cells | {"outcome": "failure", "response": exchange["failure"]["message"]}
    if "verdict" in reply:
        results = "\n".join(f"{result['rule_id']}: {result['verdict']}" for result in reply["results"])
        return cells | {"outcome": reply["verdict"], "response": reply["reason"], "evidence": results}
    return cells | {
        "outcome": reply["decision"]["decision_type"],
        "confidence": reply["decision"]["confidence"],
        "response": reply["generated_response"],
        "evidence": "\n".join(item["id"] for item in reply["evidence"]),
    }
