"""FAQ matching: does a question find its entry? No fit has seen these data."""

import json
import tempfile
from pathlib import Path

from konkyo.contract.shares import Share
from tests.support import server

HEADER = ("data", "found", "asserted", "wrong_asserts", "helped", "wrong_hedges", "out of scope held back")


def rows(data, every):
    for name in ("covid_faq_en", "hint3_en"):
        entries, questions = (read(data / name / f"{part}.jsonl") for part in ("passages", "questions"))
        marks = []
        for collection in dict.fromkeys(entry.get("collection") for entry in entries):
            own_entries, own_questions = (
                [row for row in part if row.get("collection") == collection] for part in (entries, questions)
            )
            marks += ask(own_entries, own_questions[::every])
        answerable = [(decision, right) for wanted, decision, right in marks if wanted]
        yield (
            name,
            Share.among([right for _, right in answerable]),
            Share.among([right and decision == "assert" for decision, right in answerable]),
            Share.among([not right for _, decision, right in marks if decision == "assert"]),
            Share.among([right and decision in ("assert", "hedge") for decision, right in answerable]),
            Share.among([not right for _, decision, right in marks if decision == "hedge"]),
            Share.among([decision not in ("assert", "hedge") for wanted, decision, _ in marks if not wanted]),
        )


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def ask(entries, questions):
    """For each question: whether it has an entry, the decision, and whether the first evidence is that entry."""
    marks = []
    with tempfile.TemporaryDirectory() as folder:
        base = Path(folder, "faq.json")
        base.write_text(
            json.dumps([{field: entry[field] for field in ("id", "title", "content")} for entry in entries])
        )
        with server(Path(folder, "data"), "--knowledge", base, "--models", "local") as (_, http):
            for question in questions:
                reply = http.post("/api/v1/ask", json={"text": question["text"]}).raise_for_status().json()
                first = reply["evidence"][0]["id"].split("#")[0] if reply["evidence"] else ""
                wanted = question.get("passage_ids") or [question["passage_id"]]
                marks.append((question["answerable"], reply["decision"]["decision_type"], first in wanted))
    return marks
