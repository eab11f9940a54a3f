"""Every operation, with an outsider's key: a word that only restricted things hold is in no reply and no error."""

import json
from contextlib import suppress
from itertools import product
from typing import get_args

import pytest

from konkyo.api.access import Access
from konkyo.api.app import create_app
from konkyo.base.errors import AwaitingApproval, BadInput, KonkyoError
from konkyo.contract import approvals, rules
from konkyo.contract.corrections import CORRECT_VERDICT
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.keys import CREATE_KEY
from konkyo.contract.knowledge import RETIRE_KNOWLEDGE, File
from konkyo.contract.marks import MARK_ANSWER
from konkyo.contract.operation import Role
from konkyo.contract.review import ANSWER_QUESTION, CLOSE_REVIEW
from tests.audiences.support import HR_EDITOR, MEMBER, PARKING, PAY, PAY_QUESTION, ask, do, load, person, restricted
from tests.ways import message, over_http, serving

MARKER = "zebrafinch"
ROLES = sorted(set(get_args(Role)) - {"audit", "admin"})
OUTSIDER = person("otto", *ROLES, groups=["sales"])
SECRET = f"{PAY}\n## Steps\n\nThe salary step of a senior engineer is called {MARKER}.\n"
ROWS = f"id,content,audience\nrow-1,The canteen opens at noon.,\nrow-2,The canteen code is {MARKER}.,hr\n"
OPEN_RULE = {
    "id": "R-1",
    "statement": "A raise is at most 9,000 yen.",
    "expression": "amount <= 9000",
    "source": "pay.md",
}
SHUT_RULE = {
    "id": "R-2",
    "statement": f"A raise of a salary needs the {MARKER} form.",
    "expression": f"amount <= 10 or {MARKER}_signed",
    "source": f"{MARKER} rules",
    "tags": [MARKER],
    "examples": [{"name": MARKER, "data": {"amount": 1}, "verdict": "ALLOW"}],
    "audience": ["hr"],
}
SUBJECT = {"kind": "raise", "data": {"amount": 50}}
QUESTIONS = [
    PAY_QUESTION,
    "What is the canteen code?",
    "What form does a raise of a salary need?",
    "What is a zebrafinhc?",
]
ECHOES = {"write_sheet", "send_part", "finish_upload", "open_upload"}
"""They give back only what was sent, or carry another operation's request."""


@pytest.fixture
def fields(service):
    """Fills the store, and gives the values to try in each field of a request."""
    first = load(service, {"pay.md": SECRET, "parking.md": PARKING}).version
    load(service, {"pay.md": restricted(SECRET), "facts.csv": ROWS})
    load(service, {f"{MARKER}.md": f"The {MARKER} bonus is paid in June.", "gone.md": SECRET}, audience=["hr"])
    do(service, RETIRE_KNOWLEDGE, names=["gone.md"])
    do(service, rules.LOAD_RULES, rules=[OPEN_RULE, SHUT_RULE])
    load(service, {"pay.md": restricted(SECRET.replace("is called", "is named"))})
    do(service, rules.DRAFT_RULE, rule=SHUT_RULE | {"expression": f"{MARKER}_signed"}, comment=MARKER)
    answered, deferred = ask(service, MEMBER), ask(service, MEMBER, f"Is the {MARKER} bonus taxed abroad in winter?")
    do(service, MARK_ANSWER, MEMBER, trace_id=answered.trace_id, right=False, comment=MARKER)
    held = do(
        service, ANSWER_QUESTION, HR_EDITOR, question="Who signs a raise?", answer=f"The {MARKER}.", audience=["hr"]
    )
    checks = [do(service, EVALUATE, each, **SUBJECT).trace_id for each in (OUTSIDER, MEMBER, MEMBER, MEMBER, MEMBER)]
    for trace_id in checks[:4]:
        do(service, CORRECT_VERDICT, HR_EDITOR, trace_id=trace_id, verdict="ALLOW", reason=MARKER)
    traces = [answered.trace_id, deferred.trace_id, checks[0], checks[-1], ask(service, OUTSIDER).trace_id]
    names, ids = ["pay.md", "facts.csv", "gone.md"], ["pay.md", "pay.md#2", "row-1", "row-2", "gone.md"]
    sent = [
        ("pay.md", PAY),
        ("copy.md", PAY),
        ("facts.csv", "id,content\nrow-1,No.\n"),
        ("mine.csv", "id,content\nrow-2,No.\n"),
    ]
    uploads = [[File(name=name, data=text.encode())] for name, text in sent]
    do(service, CREATE_KEY, name="second", roles=["admin"])
    do(service, approvals.REQUIRE_APPROVAL, required=True)
    with pytest.raises(AwaitingApproval):
        do(service, rules.LOAD_RULES, HR_EDITOR, rules=[SHUT_RULE])
    do(service, approvals.REQUIRE_APPROVAL, required=False)
    return {
        "approval_id": [each.approval_id for each in do(service, approvals.LIST_APPROVALS).waiting],
        "text": QUESTIONS,
        "question": ["Who signs a raise?"],
        "answer": ["Your manager."],
        "envelope": [{"goal": text, "keywords": ["salary"], "task_type": "qa"} for text in QUESTIONS],
        "messages": [[{"role": "user", "content": PAY_QUESTION}]],
        "labels": [[{"text": PAY_QUESTION}]],
        "marks": ["all"],
        "state": [PAY_QUESTION],
        "questions": [{"is it": {"type": "noul"}}],
        "trace_id": traces,
        "trace_ids": [[each] for each in traces],
        "record_id": traces[:1],
        "job_id": traces[:1],
        "closure_id": [do(service, CLOSE_REVIEW, HR_EDITOR, trace_ids=[ask(service, MEMBER).trace_id]).closure_id],
        "right": [True],
        "verdict": ["DENY"],
        "reason": ["No."],
        "id": ids,
        "name": names,
        "document": names,
        "pages": [[1]],
        "names": [[each] for each in (*names, "row-2")],
        "file": [None, *names, File(name="claims.csv", data=b"amount\n50\n")],
        "files": [None, *uploads],
        "version": [None, first, "2", "3"],
        "old": [None, "0"],
        "new": [None, first, "3"],
        "knowledge": [None, *({"files": each} for each in uploads)],
        "rules": [None, [OPEN_RULE | {"id": "R-2"}], {"drafts": ["R-2"]}, {"retire": ["R-1"]}],
        "rule": [OPEN_RULE, OPEN_RULE | {"id": "R-2"}, {"statement": "A raise needs a form."}],
        "rule_id": [None, "R-1", "R-2"],
        "rule_ids": [["R-2"]],
        "entry_ids": [[held.entry_id]],
        "status": ["any", None],
        "fact": ["kind"],
        "value": ["bonus"],
        "ever": [True],
        "kind": [None, SUBJECT["kind"]],
        "data": [SUBJECT["data"]],
    }


def requests(operation, fields):
    names = [name for name in operation.request.model_fields if name in fields]
    for values in product(*(fields[name] for name in names)):
        with suppress(BadInput):
            yield operation.parse({name: value for name, value in zip(names, values, strict=True) if value is not None})


def told(service, operation, request, caller):
    try:
        # Not as JSON, in which the bytes of a file would be in base64.
        return repr(service.call(operation, request, caller=caller).model_dump())
    except KonkyoError as error:
        return error.message


def test_no_operation_tells_an_outsider(service, fields):
    open_to_them = [each for each in service.operations.values() if set(each.roles) & set(ROLES)]
    # Those that only read go first, while there is still everything to find.
    open_to_them.sort(key=lambda each: each.roles == ("edit",))
    walked = {each: list(requests(each, fields)) for each in open_to_them if each.name not in ECHOES}
    assert [each.name for each, sent in walked.items() if not sent] == [], "give `fields` values for these"
    insider = OUTSIDER.model_copy(update={"name": MEMBER.name, "groups": ("hr",)})
    telling = {
        operation.name
        for operation, sent in walked.items()
        if operation.method == "GET" and any(MARKER in told(service, operation, each, insider) for each in sent)
    }
    assert telling >= {"export_knowledge", "diff_knowledge", "show_source", "knowledge_history", "search_rules"}
    assert "open_original" in telling
    leaks = [
        (operation.name, request)
        for operation, sent in walked.items()
        for request in sent
        if MARKER in told(service, operation, request, OUTSIDER).lower()
    ]
    assert leaks == []
    assert MARKER in ask(service, MEMBER, QUESTIONS[1]).generated_response


def test_no_stream_rpc_or_mcp_tool_tells_an_outsider(service, fields):
    async def use_tools(client):
        results = []
        for tool in (await client.list_tools()).tools:
            names = tool.input_schema["required"] if tool.name != "search_rules" else []
            for values in product(*(filter(None, fields[name]) for name in names)):
                results.append(
                    (await client.call_tool(tool.name, dict(zip(names, values, strict=True)))).content[0].text
                )
        return results

    found = {}
    with serving(create_app(service, Access(keyless=False))) as http:
        for group in ("sales", "hr"):
            key = do(service, CREATE_KEY, name=group, roles=ROLES, groups=[group]).key
            bodies = {
                "/api/v1/ask/stream": {"text": QUESTIONS[1]},
                "/rpc": message("mythic.ask", {"text": QUESTIONS[1]}),
            }
            replies = [http.post(path, json=body, headers={"X-API-Key": key}).text for path, body in bodies.items()]
            found[group] = [MARKER in each for each in (*replies, json.dumps(over_http(http.base_url, key, use_tools)))]
    assert found == {"sales": [False] * 3, "hr": [True] * 3}
