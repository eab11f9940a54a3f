"""What a row needs before the clock starts. Each function takes a Scene, and gives fields, arguments or the work."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import timedelta
from functools import partial
from itertools import islice

from konkyo.audit.chain import Event
from konkyo.audit.sealing import seal
from konkyo.base import clock
from konkyo.base.errors import AwaitingApproval
from konkyo.contract import approvals, erasure, holds, keys, knowledge, review, rules, sheets, traces
from konkyo.contract.asking import ASK
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.operation import Caller
from konkyo.contract.people import LIST_PEOPLE
from konkyo.sdk.backups import back_up
from konkyo.service.upkeep import tidy
from tests.benchmarks import inputs
from tests.benchmarks.scene import PASSPHRASE, SERIAL
from tests.benchmarks.traffic import shift
from tests.ways import message

TRACE = dict.fromkeys(("exchange", "working", "observations"), b'"%s"' % (b"x" * 2700))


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


def as_sheet(path, domain):
    return {"file": {"name": path.name, "data": path.read_bytes()}, "scope": {"domain": domain}}


def shifts(scene):
    rows = "".join(f"shift,{7 + n % 5}\n" for n in range(scene.size.of(100)))
    return scene.file("shifts.csv", f"event_type,length\n{rows}")


def checked_shifts(scene):
    return {"sheet": scene.once(lambda: scene.call(sheets.CHECK_SHEET, **as_sheet(shifts(scene), "shifts")))}


def meal(scene):
    """A new claim by one of 20 people. It may proceed, and so is added to their total."""
    scene.once(lambda: scene.call(rules.LOAD_RULES, rules=[inputs.MEAL_RULE]))
    number = next(SERIAL)
    data = {"employee": f"e{number % 20}", "amount": 900, "spent_on": f"{clock.now():%F}", "voucher": f"v{number}"}
    return {"kind": "expense", "data": data, "scope": {"domain": "meals"}}


def meals(scene):
    claims = [meal(scene)["data"] for _ in range(scene.size.of(100))]
    rows = (",".join(map(str, each)) for each in (claims[0], *(claim.values() for claim in claims)))
    return scene.file("meals.csv", "\n".join(rows))


def other_version(scene):
    """Of two that differ in one document, the one that is not current."""

    def both():
        before = scene.call(knowledge.LIST_KNOWLEDGE).version
        return [scene.backend.call(knowledge.ADD_KNOWLEDGE, scene.revision()).version, before]

    (versions := scene.once(both)).reverse()
    return versions[0]


def retired_file(scene):
    return scene.call(knowledge.RETIRE_KNOWLEDGE, names=["site-1.md"]).retired[0]


def retired_rule(scene):
    return scene.call(rules.RETIRE_RULES, rule_ids=["expense-0"]).retired[0]


def sync(scene):
    """A repository of every document, a store that has followed it, and then a commit that changes one."""

    def followed():
        repository = shutil.copytree(scene.size.documents, scene.scratch / scene.name())
        inputs.commit(repository)
        inputs.follow(repository, data := scene.scratch / scene.name())
        return repository, data

    repository, data = scene.once(followed)
    shutil.copy(scene.revised_document(), repository)
    inputs.commit(repository)
    return ["knowledge", "sync", repository, "--data", data]


def closure(scene):
    return scene.call(review.CLOSE_REVIEW, trace_ids=[scene.unconfirmed()]).closure_id


def after_a_change(scene):
    scene.notice()
    return {}


def key(scene):
    scene.call(keys.CREATE_KEY, name=(name := scene.name()))
    return name


def hold(scene):
    """On nobody who asks, so that it keeps no later row from erasing."""
    return {"name": scene.name(), "caller": "nobody"}


def placed_hold(scene):
    return scene.call(holds.ADD_HOLD, **hold(scene)).name


def waiting_change(scene):
    """The second approver is on only while it is sent, or other rows' changes would wait too."""
    service, editor = scene.embedded, Caller(name="editor", roles=frozenset({"edit"}))

    def call(operation, **fields):
        return service.call(operation, operation.parse(fields))

    scene.once(lambda: call(keys.CREATE_KEY, name=scene.name(), roles=["admin"]))
    call(approvals.REQUIRE_APPROVAL, required=True)
    with suppress(AwaitingApproval):
        service.call(knowledge.ADD_KNOWLEDGE, scene.revision(), caller=editor)
    call(approvals.REQUIRE_APPROVAL, required=False)
    return call(approvals.LIST_APPROVALS).waiting[-1].approval_id


def for_a_member(scene):
    return question(scene) | {"on_behalf_of": {"id": "member", "groups": inputs.AUDIENCES[:1]}}


def a_persons_records(scene):
    check = EVALUATE.parse(shift(8) | {"on_behalf_of": {"id": "asker"}})
    scene.once(lambda: [scene.bot.backend.call(EVALUATE, check) for _ in range(scene.size.of(20))])
    return {"caller": scene.bot.name, "on_behalf_of": "asker"}


def backup(scene):
    return ["backup", scene.scratch / f"{scene.name()}.zip", "--data", scene.size.small_store]


def restore(scene):
    file = scene.scratch / f"{scene.name()}.zip"
    back_up(scene.size.small_store, file, lambda: PASSPHRASE)
    return ["restore", file, "--data", scene.scratch / scene.name()]


def expiring(scene):
    data = shutil.copytree(scene.size.small_store, scene.scratch / scene.name())
    service = scene.kept.enter_context(inputs.opened(data, "none"))
    service.call(erasure.SET_RETENTION, erasure.Retention(days=1))

    def work():
        assert tidy(service, 3600)

    return work


def signing_in(scene):
    """From the provider's code to the cookie, which includes the provider's own time to issue its tokens."""
    browser = scene.kept.enter_context(scene.site.browser())
    back = scene.site.provider.log_in(browser.post("/auth/start").json()["url"], "ann")
    return lambda: browser.post(
        "/auth/finish", json={name: back[name] for name in ("code", "state")}
    ).raise_for_status()


def asking_with_a_session(scene):
    return partial(_ask, scene.once(lambda: scene.site.sign_in("ann")[0]), question(scene), {})


def asking_with_a_token(scene):
    return partial(_ask, scene.site.http, question(scene), {"Authorization": f"Bearer {scene.site.token()}"})


def listing_people(scene):
    browser = scene.once(lambda: scene.site.sign_in("root")[0])
    return lambda: browser.get(LIST_PEOPLE.path).raise_for_status()


def _ask(http, body, headers):
    http.post(ASK.path, json=body, headers=headers).raise_for_status()
