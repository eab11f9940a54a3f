from konkyo.contract.asking import ASK
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.operation import Caller

OWNER = Caller(name="owner", roles={"ask", "edit", "audit"})
EDITOR = Caller(name="editor", roles={"ask", "edit"})
ADMIN = Caller(name="admin", roles={"admin"})
BOT, OTHER = (Caller(name=name, roles={"ask"}) for name in ("helpdesk-bot", "payroll-bot"))
ANSWERED = "How often are ferry passes renewed?"

# A question, an owner's answer, and rewordings that the owner does not store.
ANSWERS = [
    ("Where can I park my bicycle?", "In the rack behind the boathouse.", ["where is bicycle parking"]),
    ("Can I bring my dog to the office?", "Yes, on Fridays.", ["Are dogs allowed in the office?"]),
    ("自転車はどこに停められますか？", "艇庫の裏の駐輪場です。", ["自転車はどこに停めればいい？"]),
    ("名刺の追加発注は誰に頼めばいいですか？", "総務課に依頼してください。", ["名刺を追加で発注したい"]),
]


def ask(call, text, by=BOT):
    return call(ASK, by, text=text).trace_id


def unconfirmed(call, **options):
    return call(EVALUATE, BOT, kind="event", data={"event_type": "overtime", "hours": 52}, **options).trace_id
