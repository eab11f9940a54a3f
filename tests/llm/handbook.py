"""A base that is not small, and what the tests read from a trace."""

from konkyo.answers.judges.llm.prompt import setup_of
from konkyo.base import clock
from konkyo.contract.asking import ASK, Question
from konkyo.contract.qualifying import Qualification
from konkyo.contract.traces import GET_TRACE, TraceId
from tests.support import add

LAPTOP = "A lost laptop must be reported to the security desk within 2 hours."
PARKING = "Parking at the Harbour Street garage is reimbursed up to $40 a month."
ENTRIES = [
    LAPTOP,
    PARKING,
    "Pets are not allowed in the office.",
    "The Model X200 printer takes 500 sheets.",
    "The bicycle allowance is $25 a month.",
    "The bicycle allowance is $35 a month.",
    "Bereavement absence lasts 3 days.",
    "出張の日当は3,000円とする。",
    *(
        f"The {thing} in the {place} is inspected by the facilities team."
        for thing in ("boiler", "lift", "alarm", "roof", "fence", "drain")
        for place in ("annex", "depot", "workshop", "canteen", "library")
    ),
]
PARAPHRASE = "How quickly must a misplaced laptop be reported?"


def load(service):
    add(service, {"handbook.csv": "id,content\n" + "".join(f'e{n},"{text}"\n' for n, text in enumerate(ENTRIES))})
    return service


def trusted(service):
    """As if each of its LLMs had passed the exam without a miss."""
    passed = {"time": clock.now(), "qualified": True, "cases": 60, "asserted": 30, "misses": ()}
    tiers = service.engine.providers.llm.tiers.values()
    results = tuple(Qualification(model=each.id, setup=setup_of(each), **passed) for each in tiers)
    service.engine.policies.replace({"qualifications": results}, results[0], "test")
    return service


def ask(service, text, **more):
    return service.call(ASK, Question(text=text, **more))


def trace_of(service, reply):
    return service.call(GET_TRACE, TraceId(trace_id=reply.trace_id))


def review_of(service, answer):
    return next((each["review"] for each in observed(service, answer, "judgement") if "review" in each), None)


def observed(service, reply, source):
    return [value for key, value in trace_of(service, reply).observations.items() if key.startswith(f"{source}:")]
