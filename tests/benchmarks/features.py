"""The rows of the table. Only the request itself is timed."""

from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

from konkyo.base import clock
from konkyo.contract import (
    agents,
    approvals,
    audit,
    corrections,
    erasure,
    history,
    holds,
    intents,
    keys,
    knowledge,
    marks,
    proofs,
    review,
    rules,
    sheets,
    traces,
)
from konkyo.contract.asking import ASK
from konkyo.contract.calibration import CHECK_CALIBRATION
from konkyo.contract.disclosure import EXPORT_PERSON
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.impact import IMPACT
from konkyo.contract.in_force import COPY_IN_FORCE
from konkyo.contract.metrics import RULE_METRICS
from konkyo.contract.models import SYSTEM_ONE
from konkyo.contract.operation import Operation
from konkyo.contract.originals import OPEN_ORIGINAL
from konkyo.contract.overview import OVERVIEW
from konkyo.contract.replay import REPLAY, REPLAY_LIVE
from konkyo.contract.streaming import STREAM_PATH
from tests.benchmarks import inputs
from tests.benchmarks import preparations as made
from tests.benchmarks.traffic import shift
from tests.identity.support import HAS_PROVIDER

EXPENSE = {"kind": "expense", "data": inputs.EXPENSE, "scope": {"domain": "expenses"}}
EMBEDDED = ("In process", "HTTP", "CLI")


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
    most_runs: int = 40
    sender: Callable = attrgetter("backend")
    """Who sends the operation, if not an administrator."""


HELP = Feature("`konkyo --help`", 150, command="--help")
QUESTION = Feature("Question", 3, ASK, made.question, lambda s: ["ask", s.question()], lambda s: ("ask", s.question()))
LIVE_REPLAY = Feature("Live replay", 50, REPLAY_LIVE, made.trace, lambda s: ["replay", s.answer, "--live"])
START = Feature("Start a server", 1500, work=made.starting, only=("CLI",))
CHANGE = Feature(
    "Change one document",
    1000,
    knowledge.ADD_KNOWLEDGE,
    lambda s: s.revision(),
    lambda s: ["knowledge", "add", s.revised_document()],
)

KINDS = {
    "wordy": "Wordy question",
    "double": "Two questions in one message",
    "cross": "Question in the other language",
    "lookup": "Question that looks up a row",
}
REALISTIC = [
    Feature(name, 10, ASK, lambda s, kind=kind: {"text": s.question(kind)}, runs=6, most_runs=6)
    for kind, name in KINDS.items()
]
"""The handbooks have six of the rarest kind, and a seventh would be a repeat that the caches have met."""

# fmt: off
READING = [
    HELP,
    START,
    Feature("List traces", 200, traces.LIST_TRACES, view="traces"),
    Feature("Search traces, finding none", 200, traces.LIST_TRACES, lambda _: {"q": "zeppelin"}),
    Feature("Review queue", 200, review.REVIEW_QUEUE, command="review list", view="review"),
    Feature("Overview", 200, OVERVIEW, view="overview"),
    Feature("Verdict metrics", 200, RULE_METRICS, command="rules metrics"),
    Feature("Read a trace", 20, traces.GET_TRACE, made.trace, view=lambda s: f"traces/{s.answer}"),
    Feature("Receipt", 50, proofs.RECEIPT, made.trace, lambda s: ["audit", "receipt", s.answer]),
    Feature("Export a page of the log", 1000, proofs.EXPORT, made.yesterday),
    Feature("Audit status", 20, audit.STATUS, view="audit"),
    Feature("Replay", 50, REPLAY, made.trace, lambda s: ["replay", s.answer]),
    LIVE_REPLAY,
    Feature("Impact of a document on 20 / 200 requests", 5000, IMPACT,
            lambda s: {"knowledge": s.revision(), "limit": s.size.of(20)}, only=("In process", "AWS")),
    Feature("Verify the whole log", 60_000, command="audit verify"),
]
REQUESTS = [
    QUESTION,
    Feature("Question, by plain REST", 3, post=lambda s: (ASK.path, made.question(s), '"trace_id"')),
    Feature("Question, by SSE", 3, post=lambda s: (STREAM_PATH, made.question(s), "event: result")),
    Feature("Question, by JSON-RPC", 3, post=lambda s: made.rpc("mythic.ask", made.question(s))),
    Feature("Question, by MCP", 3, post=lambda s: made.mcp("ask", made.question(s))),
    *REALISTIC,
    Feature("Follow-up", 5, ASK, lambda s: {"text": "And on Sundays?", "previous_trace_id": s.asked()}),
    Feature("Translate a question", 3, intents.TRANSLATE, made.question),
    Feature("Check one rule", 3, EVALUATE, lambda _: shift(8),
            lambda s: ["evaluate", s.json_file("shift.json", shift(8))]),
    Feature("Check one rule, by plain REST", 3, post=lambda _: (EVALUATE.path, shift(8), '"trace_id"')),
    Feature("Check one rule, by JSON-RPC", 3, post=lambda _: made.rpc("mythic.evaluate", shift(8))),
    Feature("Check one rule, by MCP", 3, post=lambda _: made.mcp("evaluate_subject", shift(8))),
    Feature("Check every rule", 20, EVALUATE, lambda _: EXPENSE,
            lambda s: ["evaluate", s.json_file("expense.json", EXPENSE)]),
    Feature("Check a CSV of 100 / 1,000 rows", 1000, sheets.CHECK_SHEET,
            lambda s: made.as_sheet(made.shifts(s), "shifts"),
            lambda s: ["evaluate", made.shifts(s), "--scope", "domain=shifts", "--csv"]),
    Feature("Write its result as a workbook", 500, sheets.WRITE_SHEET, made.checked_shifts),
    Feature("List the facts that rules read", 50, rules.LIST_FACTS, view="check"),
    Feature("Mark an answer", 20, marks.MARK_ANSWER, lambda s: made.trace(s) | {"right": True},
            lambda s: ["review", "mark", s.answer, "--right"]),
    Feature("Correct a verdict", 20, corrections.CORRECT_VERDICT,
            lambda s: {"trace_id": s.unconfirmed(), "verdict": "ALLOW", "reason": "Agreed"}),
    Feature("Close a review item", 20, review.CLOSE_REVIEW, lambda s: {"trace_ids": [s.unconfirmed()]}),
    Feature("Reopen a review item", 20, review.REOPEN_REVIEW, lambda s: {"closure_id": made.closure(s)},
            lambda s: ["review", "reopen", made.closure(s)]),
    Feature("Create a key", 20, keys.CREATE_KEY, lambda s: {"name": s.name()}, lambda s: ["keys", "create", s.name()]),
    Feature("Rotate a key", 20, keys.ROTATE_KEY, lambda s: {"name": made.key(s)},
            lambda s: ["keys", "rotate", made.key(s)]),
    Feature("Append 200 / 2,000 records of 8 KB, from 1 thread", 2000, work=lambda s: made.appends(s, 1),
            only=("In process",)),
    Feature("The same from 32 threads", 1000, work=lambda s: made.appends(s, 32), only=("In process",)),
    Feature("Seal that many", 200, work=made.sealing, only=("In process",)),
]
EDITING = [
    Feature("List documents", 50, knowledge.LIST_KNOWLEDGE, command="knowledge list", view="knowledge"),
    Feature("Export a page of knowledge", 200, knowledge.EXPORT_KNOWLEDGE),
    Feature("Show a passage in its source", 50, history.SHOW_SOURCE, lambda _: {"id": "site-1.md"}),
    Feature("Open an original", 50, OPEN_ORIGINAL, lambda _: {"id": "site-1.md"},
            lambda s: ["knowledge", "original", "site-1.md", s.scratch / s.name()]),
    Feature("Show a file's timeline", 50, history.KNOWLEDGE_TIMELINE, lambda _: {"file": "site-0.md"},
            "knowledge timeline site-0.md", "knowledge/file?name=site-0.md"),
    Feature("Sign a page of what is in force", 1000, COPY_IN_FORCE,
            lambda _: {"day": f"{clock.now():%F}"}),
    Feature("Sign all that is in force", 5000, command=lambda _: ["audit", "in-force", f"{clock.now():%F}"],
            most_runs=1),
    Feature("Preview a document", 200, history.PREVIEW_KNOWLEDGE, lambda s: s.revision()),
    CHANGE,
    Feature("Compare two versions", 50, history.DIFF_KNOWLEDGE, lambda _: {"file": "site-0.md"}),
    Feature("Roll a change back", 1000, knowledge.ROLL_BACK_KNOWLEDGE, lambda s: {"version": made.other_version(s)},
            lambda s: ["knowledge", "rollback", made.other_version(s)]),
    Feature("Restore a retired file", 1000, knowledge.ROLL_BACK_KNOWLEDGE, lambda s: {"names": [made.retired_file(s)]},
            only=("In process", "AWS")),
    Feature("Sync one changed file from git", 2000, command=made.sync),
    Feature("Load every document", 5000,
            command=lambda s: ["knowledge", "add", s.size.documents, "--data", s.scratch / s.name()]),
    Feature("Publish an owner's answer", 1000, review.ANSWER_QUESTION,
            lambda s: {"question": "Who lends kayaks?", "answer": f"Desk {s.name()}."}, only=("In process", "AWS")),
    Feature("Search the owners' answers", 50, review.LIST_ANSWERS, lambda _: {"q": "kayaks"}, "review answers"),
    Feature("Check calibration on 10 / 100 labels", 2000, CHECK_CALIBRATION, made.labels, only=("In process", "AWS")),
    Feature("Search rules", 50, rules.SEARCH_RULES, lambda _: {"q": "limit"}, "rules list", "rules"),
    Feature("Explain a rule", 20, agents.EXPLAIN_RULE, lambda _: {"rule_id": "shift"}, view="rules/shift"),
    Feature("Save a draft", 200, rules.DRAFT_RULE, made.drafted),
    Feature("Approve a draft", 200, rules.APPROVE_RULE, made.approval),
    Feature("Restore a retired rule", 200, command=lambda s: ["rules", "restore", made.retired_rule(s)]),
    Feature("Revise every rule", 1000, rules.LOAD_RULES, lambda s: {"rules": s.revised_rules()},
            lambda s: ["rules", "add", s.json_file("rules.json", s.revised_rules())]),
    Feature("Lint the rules", 1000, rules.LINT_RULES),
    Feature("Propose rules from corrections", 5000, corrections.PROPOSE_RULES, only=("In process",)),
    Feature("Erase a trace", 1000, erasure.ERASE, lambda s: {"trace_ids": [s.asked()]}, only=("In process", "AWS")),
    Feature("Purge a new document", 5000, erasure.PURGE, lambda s: {"name": s.notice()}, only=("In process",)),
    Feature("Overview, counting a day again after an erasure", 5000, OVERVIEW, made.after_erasing_an_old_trace,
            only=("In process",)),
]
GOVERNING = [
    Feature("Check a claim against a total", 5, EVALUATE, made.meal,
            lambda s: ["evaluate", s.json_file("meal.json", made.meal(s))]),
    Feature("Check 100 / 1,000 claims against totals", 2000, sheets.CHECK_SHEET,
            lambda s: made.as_sheet(made.meals(s), "meals"), only=("In process", "AWS")),
    Feature("Question for a member of one audience in ten", 5, ASK, made.for_a_member,
            sender=attrgetter("bot.backend")),
    Feature("Export a person's 20 / 200 records", 1000, EXPORT_PERSON, made.a_persons_records,
            lambda s: ["audit", "export", "--caller", made.a_persons_records(s)["caller"], "--on-behalf-of", "asker"]),
    Feature("Place a legal hold", 200, holds.ADD_HOLD, made.hold,
            lambda s: ["audit", "hold", "add", s.name(), "--caller", "nobody"]),
    Feature("Release a legal hold", 200, holds.RELEASE_HOLD, lambda s: {"name": made.placed_hold(s)}),
    Feature("List waiting changes", 50, approvals.LIST_APPROVALS, command="approvals list", view="approvals"),
    Feature("Approve another's change of a document", 1000, approvals.APPROVE_CHANGE,
            lambda s: {"approval_id": made.waiting_change(s)},
            lambda s: ["approvals", "approve", made.waiting_change(s)], only=EMBEDDED),
    Feature("Ask the deferred questions again", 5000, review.RECHECK_REVIEW, made.after_a_change,
            only=("In process",), most_runs=1),
    Feature("Expire 1,000 / 10,000 records", 5000, work=made.expiring, only=("In process",), most_runs=1),
    Feature("Back up 1,000 / 10,000 records", 5000, command=made.backup, most_runs=1),
    Feature("Restore that backup", 5000, command=made.restore, most_runs=1),
]
SIGNED_IN = [
    Feature("Sign in, among 20 / 200 people", 200, work=made.signing_in, only=("HTTP",)),
    Feature("Question, with a session's cookie", 3, work=made.asking_with_a_session, only=("HTTP",)),
    Feature("Question, with a bearer token", 3, work=made.asking_with_a_token, only=("HTTP",)),
    Feature("List those people", 200, work=made.listing_people, only=("HTTP",)),
] if HAS_PROVIDER else []
CROWDED = [
    Feature("Check 100 rules, with 1,000 / 10,000 more out of scope", 5, EVALUATE,
            lambda s: EXPENSE | {"scope": s.crowded}, only=("HTTP",), runs=20),
]
WITH_MODELS = [
    START._replace(aim=5000),
    QUESTION._replace(aim=300, only=("In process", "HTTP"), runs=15),
    *(each._replace(aim=300, only=("In process",)) for each in REALISTIC),
    Feature("Question, in a new process", 3000, command=QUESTION.command),
    Feature("Typed decision", 300, SYSTEM_ONE,
            lambda s: {"state": s.question(), "questions": {"q": {"type": "noul", "instructions": "It is about pay."}}},
            only=("In process",)),
    CHANGE._replace(aim=3000, only=("In process",)),
    Feature("Load 50 / 500 whole passages", 15_000, command=made.one_handbook),
]
# fmt: on

GROUPS = (
    *(("none", each) for each in (READING, REQUESTS, EDITING, GOVERNING + SIGNED_IN, CROWDED)),
    ("local", WITH_MODELS),
)
"""Each group goes through every interface before the next begins, so lists are timed before the log is added to."""
