"""The rows of the table. What a row needs is made first, and only the request itself is timed."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from konkyo.audit.chain import Event
from konkyo.audit.sealing import seal
from konkyo.base import clock
from konkyo.contract import (
    agents,
    audit,
    corrections,
    erasure,
    history,
    intents,
    keys,
    knowledge,
    marks,
    proofs,
    review,
    rules,
    traces,
)
from konkyo.contract.asking import ASK
from konkyo.contract.calibration import CHECK_CALIBRATION
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.impact import IMPACT
from konkyo.contract.metrics import RULE_METRICS
from konkyo.contract.models import SYSTEM_ONE
from konkyo.contract.operation import Operation
from konkyo.contract.overview import OVERVIEW
from konkyo.contract.replay import REPLAY, REPLAY_LIVE
from konkyo.contract.streaming import STREAM_PATH
from tests.benchmarks import inputs
from tests.benchmarks.traffic import shift
from tests.ways import message

EXPENSE = {"kind": "expense", "data": inputs.EXPENSE, "scope": {"domain": "expenses"}}
TRACE = dict.fromkeys(("exchange", "working", "observations"), b'"%s"' % (b"x" * 2700))


class Feature(NamedTuple):
    """Each function takes a Scene."""

    name: str
    aim: float
    """In milliseconds, at either size."""
    operation: Operation | None = None
    fields: Callable = lambda _: {}
    command: Callable | str | None = None
    view: Callable | str | None = None
    """The console's route, or a pair of it and what to type there."""
    post: Callable | None = None
    """A path, a body, and what only a good reply holds."""
    work: Callable | None = None
    """Gives the work itself, where that is no single request."""
    only: tuple[str, ...] = ()
    """For a slow feature: the interfaces that are worth its time."""
    runs: int = 3


def rpc(method, params):
    return "/rpc", message(method, params), '"trace_id"'


def mcp(tool, arguments):
    return "/mcp", message("tools/call", {"name": tool, "arguments": arguments}), '"structuredContent"'


def question(scene):
    return {"text": scene.question()}


def trace(scene):
    return {"trace_id": scene.answer}


def yesterday(_):
    return {"start": clock.now() - timedelta(1), "end": clock.now()}


def appends(scene, threads):
    chain, count = scene.backend.engine.chain, scene.size.of(200)

    def work():
        with ThreadPoolExecutor(threads) as pool:
            assert all(pool.map(lambda _: chain.append(Event("timed", "local", TRACE)), range(count)))

    return work


def sealing(scene):
    seal(scene.backend.engine.store)
    appends(scene, 32)()
    return lambda: seal(scene.backend.engine.store)


def starting(scene):
    def work():
        with ExitStack() as stack:
            stack.enter_context(scene.server())[1].get("/healthz").raise_for_status()
            return stack.pop_all()

    return work


def after_erasing_an_old_trace(scene):
    page = scene.call(traces.LIST_TRACES, end=clock.now() - timedelta(3), outcome="defer", limit=1)
    scene.call(erasure.ERASE, trace_ids=[page.traces[0].trace_id])
    return {}


def batch(scene):
    rows = "".join(f"shift,{7 + n % 5}\n" for n in range(scene.size.of(100)))
    return ["evaluate", scene.file("shifts.csv", f"event_type,length\n{rows}"), "--scope", "domain=shifts", "--csv"]


def drafted(scene):
    return {"rule": inputs.SHIFT_RULE | {"statement": f"{scene.name()}: at most ten hours."}}


def approval(scene):
    scene.call(rules.DRAFT_RULE, **drafted(scene))
    return {"rule_id": "shift"}


def labels(scene):
    return {"labels": [{"text": scene.question()} for _ in range(scene.size.of(10))]}


def one_handbook(scene):
    chosen = list(islice((each for base in inputs.ASKED for each in inputs.passages_of(base)), 100))
    sections = (f"# {n}\n\n{chosen[n % len(chosen)].content} ({n})" for n in range(scene.size.of(50)))
    return ["knowledge", "add", scene.file("whole.md", "\n\n".join(sections)), "--data", scene.scratch / scene.name()]


HELP = Feature("`konkyo --help`", 150, command="--help")
QUESTION = Feature("Question", 3, ASK, question, lambda s: ["ask", s.question()], lambda s: ("ask", s.question()))
LIVE_REPLAY = Feature("Live replay", 50, REPLAY_LIVE, trace, lambda s: ["replay", s.answer, "--live"])
START = Feature("Start a server", 1500, work=starting, only=("CLI",))
CHANGE = Feature(
    "Change one document",
    1000,
    knowledge.ADD_KNOWLEDGE,
    lambda s: s.revision(),
    lambda s: ["knowledge", "add", s.revised_document()],
)

# fmt: off
READING = [
    HELP,
    START,
    Feature("List traces", 200, traces.LIST_TRACES, view="traces"),
    Feature("Search traces, finding none", 200, traces.LIST_TRACES, lambda _: {"q": "zeppelin"}),
    Feature("Review queue", 200, review.REVIEW_QUEUE, command="review list", view="review"),
    Feature("Overview", 200, OVERVIEW, view="overview"),
    Feature("Verdict metrics", 200, RULE_METRICS, command="rules metrics"),
    Feature("Read a trace", 20, traces.GET_TRACE, trace, view=lambda s: f"traces/{s.answer}"),
    Feature("Receipt", 50, proofs.RECEIPT, trace, lambda s: ["audit", "receipt", s.answer]),
    Feature("Export a page of the log", 1000, proofs.EXPORT, yesterday),
    Feature("Audit status", 20, audit.STATUS, view="audit"),
    Feature("Replay", 50, REPLAY, trace, lambda s: ["replay", s.answer]),
    LIVE_REPLAY,
    Feature("Impact of a document on 20 / 200 requests", 5000, IMPACT,
            lambda s: {"knowledge": s.revision(), "limit": s.size.of(20)}, only=("In process", "AWS")),
    Feature("Verify the whole log", 60_000, command="audit verify"),
]
REQUESTS = [
    QUESTION,
    Feature("Question, by plain REST", 3, post=lambda s: (ASK.path, question(s), '"trace_id"')),
    Feature("Question, by SSE", 3, post=lambda s: (STREAM_PATH, question(s), "event: result")),
    Feature("Question, by JSON-RPC", 3, post=lambda s: rpc("mythic.ask", question(s))),
    Feature("Question, by MCP", 3, post=lambda s: mcp("ask", question(s))),
    Feature("Follow-up", 5, ASK, lambda s: {"text": "And on Sundays?", "previous_trace_id": s.asked()}),
    Feature("Translate a question", 3, intents.TRANSLATE, question),
    Feature("Check one rule", 3, EVALUATE, lambda _: shift(8),
            lambda s: ["evaluate", s.json_file("shift.json", shift(8))]),
    Feature("Check one rule, by plain REST", 3, post=lambda _: (EVALUATE.path, shift(8), '"trace_id"')),
    Feature("Check one rule, by JSON-RPC", 3, post=lambda _: rpc("mythic.evaluate", shift(8))),
    Feature("Check one rule, by MCP", 3, post=lambda _: mcp("evaluate_subject", shift(8))),
    Feature("Check every rule", 20, EVALUATE, lambda _: EXPENSE,
            lambda s: ["evaluate", s.json_file("expense.json", EXPENSE)]),
    Feature("Check a CSV of 100 / 1,000 rows", 3000, command=batch),
    Feature("Mark an answer", 20, marks.MARK_ANSWER, lambda s: trace(s) | {"right": True},
            lambda s: ["review", "mark", s.answer, "--right"]),
    Feature("Correct a verdict", 20, corrections.CORRECT_VERDICT,
            lambda s: {"trace_id": s.unconfirmed(), "verdict": "ALLOW", "reason": "Agreed"}),
    Feature("Close a review item", 20, review.CLOSE_REVIEW, lambda s: {"trace_ids": [s.unconfirmed()]}),
    Feature("Create a key", 20, keys.CREATE_KEY, lambda s: {"name": s.name()}, lambda s: ["keys", "create", s.name()]),
    Feature("Append 200 / 2,000 records of 8 KB, from 1 thread", 2000, work=lambda s: appends(s, 1),
            only=("In process",)),
    Feature("The same from 32 threads", 1000, work=lambda s: appends(s, 32), only=("In process",)),
    Feature("Seal that many", 200, work=sealing, only=("In process",)),
]
EDITING = [
    Feature("List documents", 50, knowledge.LIST_KNOWLEDGE, command="knowledge list", view="knowledge"),
    Feature("Export a page of knowledge", 200, knowledge.EXPORT_KNOWLEDGE),
    Feature("Show a passage in its source", 50, history.SHOW_SOURCE, lambda _: {"id": "site-1.md"}),
    Feature("Preview a document", 200, history.PREVIEW_KNOWLEDGE, lambda s: s.revision()),
    CHANGE,
    Feature("Compare two versions", 50, history.DIFF_KNOWLEDGE, lambda _: {"file": "site-0.md"}),
    Feature("Load every document", 5000,
            command=lambda s: ["knowledge", "add", s.size.documents, "--data", s.scratch / s.name()]),
    Feature("Publish an owner's answer", 1000, review.ANSWER_QUESTION,
            lambda s: {"question": "Who lends kayaks?", "answer": f"Desk {s.name()}."}, only=("In process", "AWS")),
    Feature("Check calibration on 10 / 100 labels", 2000, CHECK_CALIBRATION, labels, only=("In process", "AWS")),
    Feature("Search rules", 50, rules.SEARCH_RULES, lambda _: {"q": "limit"}, "rules list", "rules"),
    Feature("Explain a rule", 20, agents.EXPLAIN_RULE, lambda _: {"rule_id": "shift"}, view="rules/shift"),
    Feature("Save a draft", 200, rules.DRAFT_RULE, drafted),
    Feature("Approve a draft", 200, rules.APPROVE_RULE, approval),
    Feature("Revise every rule", 1000, rules.LOAD_RULES, lambda s: {"rules": s.revised_rules()},
            lambda s: ["rules", "add", s.json_file("rules.json", s.revised_rules())]),
    Feature("Lint the rules", 1000, rules.LINT_RULES),
    Feature("Propose rules from corrections", 5000, corrections.PROPOSE_RULES, only=("In process",)),
    Feature("Erase a trace", 1000, erasure.ERASE, lambda s: {"trace_ids": [s.asked()]}, only=("In process", "AWS")),
    Feature("Purge a new document", 5000, erasure.PURGE, lambda s: {"name": s.notice()}, only=("In process",)),
    Feature("Overview, counting a day again after an erasure", 5000, OVERVIEW, after_erasing_an_old_trace,
            only=("In process",)),
]
CROWDED = [
    Feature("Check 100 rules, with 1,000 / 10,000 more out of scope", 5, EVALUATE,
            lambda s: EXPENSE | {"scope": s.crowded}, only=("HTTP",), runs=20),
]
WITH_MODELS = [
    START._replace(aim=5000),
    QUESTION._replace(aim=300, only=("In process", "HTTP"), runs=15),
    Feature("Question, in a new process", 3000, command=QUESTION.command),
    Feature("Typed decision", 300, SYSTEM_ONE,
            lambda s: {"state": s.question(), "questions": {"q": {"type": "noul", "instructions": "It is about pay."}}},
            only=("In process",)),
    CHANGE._replace(aim=3000, only=("In process",)),
    Feature("Load 50 / 500 whole passages", 15_000, command=one_handbook),
]
# fmt: on

GROUPS = (*(("none", each) for each in (READING, REQUESTS, EDITING, CROWDED)), ("local", WITH_MODELS))
"""Each group goes through every interface before the next begins, so lists are timed before the log is added to."""
