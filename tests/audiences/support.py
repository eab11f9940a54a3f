from konkyo.contract.asking import ASK
from konkyo.contract.knowledge import ADD_KNOWLEDGE, File, Upload
from konkyo.contract.operation import LOCAL, Caller

PAY = "# Pay\n\nThe salary band of a senior engineer is 9,000,000 yen.\n"
PAY_QUESTION = "What is the salary band of a senior engineer?"
PARKING = "# Parking\n\nVisitors park their cars in the north yard.\n"


def person(name, *roles, groups=()):
    return Caller(name=name, roles=frozenset(roles or {"ask"}), groups=tuple(groups))


STAFF = person("sam")
MEMBER = person("hana", groups=["hr"])
EDITOR = person("eve", "ask", "edit", groups=["sales"])
HR_EDITOR = person("hugo", "ask", "edit", groups=["hr"])


def restricted(text, audience="hr"):
    return f"---\naudience: [{audience}]\n---\n{text}"


def upload(files, folder="", **options):
    sent = [File(name=name, data=text.encode(), path=folder and f"{folder}/{name}") for name, text in files.items()]
    return Upload(files=sent, folders=[folder] * bool(folder), **options)


def load(service, files, caller=LOCAL, **options):
    return service.call(ADD_KNOWLEDGE, upload(files, **options), caller=caller)


def do(service, operation, caller=LOCAL, /, **fields):
    return service.call(operation, operation.parse(fields), caller=caller)


def ask(service, caller, text=PAY_QUESTION, **fields):
    return do(service, ASK, caller, text=text, **fields)


def is_told(service, caller, words="9,000,000", **fields):
    return words in ask(service, caller, **fields).model_dump_json()
