"""After any sequence of changes, each day's answer and verdict are those of a model that is ten lines long."""

import os
import random
import re
from datetime import date, timedelta

import pytest

from konkyo.contract.asking import ASK
from konkyo.contract.knowledge import EXPORT_KNOWLEDGE, RETIRE_KNOWLEDGE, ROLL_BACK_KNOWLEDGE
from konkyo.contract.rules import LOAD_RULES, RETIRE_RULES
from tests.rules.support import check, rule
from tests.support import add, call

FIRST_LOAD, END = 10, 45
SEEDS = int(os.environ.get("KONKYO_TIMELINE_SEEDS", "24"))


def in_force(log, day):
    """The model. A log holds (limit, first day, last day if only for a while, whether the first day was named)."""
    found, named_last = None, 0
    for at, (_, first, last, named) in enumerate(log):
        if first <= day <= (last or END):
            found = at if last or first >= named_last else found
            named_last = max(named_last, first * named)
    return found


def limit_on(log, day):
    return log[in_force(log, day)][0]


def rolled_back(log, then, today):
    """What counted then is published again today, unless either log already gives the days that are wanted."""
    for kept, days in ((then, range(1, today)), (log, range(today, END))):
        if all(limit_on(log, day) == limit_on(then, day) for day in days):
            return kept
    standing = [each for each in then if not each[2]]
    coming = {in_force(then, day) for day in range(today, END)}
    rest = [each for at, each in enumerate(then) if each[1] > today or (each[2] and at in coming)]
    again = (standing[in_force(standing, today)], *rest)
    return [each for each in log if each[1] <= today] + [(n, max(a, today), z, a > today) for n, a, z, _ in again]


def on(day):
    return day and date(2031, 1, 1) + timedelta(day)


class Documents:
    def __init__(self, service, text):
        self.service, self.text, self.versions = service, text, []

    def load(self, limit, **options):
        self.versions.append(add(self.service, self.text(limit), **options).version)

    def retire(self):
        self.versions.append(call(self.service, RETIRE_KNOWLEDGE, names=list(self.text(0))).version)

    def roll_back(self, step):
        self.versions.append(call(self.service, ROLL_BACK_KNOWLEDGE, version=self.versions[step]).version)

    def held(self, day):
        entries = call(self.service, EXPORT_KNOWLEDGE, as_of=on(day)).entries
        return [int(limit) for entry in entries for limit in re.findall(r"(\d+) dollars", entry.content)]

    def answered(self, day):
        reply = call(self.service, ASK, text="How much is the parking fee?", as_of=on(day))
        found = re.findall(r"(\d+) dollars", reply.generated_response)
        return list(map(int, found)), reply.decision.decision_type


class Rules:
    def __init__(self, service):
        self.service = service

    def load(self, limit, correction=False, **days):
        call(self.service, LOAD_RULES, rules=[rule("n <= cap", let={"cap": limit}, **days)], correction=correction)

    def retire(self):
        call(self.service, RETIRE_RULES, rule_ids=["R"])

    def held(self, day):
        return [int(result.values["cap"]) for result in check(self.service, {"n": 0}, as_of=on(day)).results]


def play(subject, calendar, seed):
    """Gives the log after each step."""
    dice, today, logs = random.Random(seed), FIRST_LOAD, [[(100, 0, None, False)]]
    unused = dice.sample(range(1, END - 5), 20)
    calendar(on(today))
    subject.load(100)
    for limit in range(101, 109):
        today += dice.choice((0, 1, 3)) if limit > 101 else 1
        calendar(on(today))
        log, first = list(logs[-1]), unused.pop()
        step = dice.choice(("load", "dated", "dated", "for a while", "correct", "retire", "roll back"))
        if step == "for a while":
            subject.load(limit, valid_from=on(first), valid_until=on(first + 4))
            log.append((limit, first, first + 4, True))
        elif step == "dated":
            subject.load(limit, valid_from=on(first))
            log.append((limit, first, None, True))
        elif step == "correct" and limit_on(log, today) and not log[at := in_force(log, today)][2]:
            subject.load(limit, correction=True)
            log[at] = (limit, *log[at][1:])
        elif step == "retire" and limit_on(log, today):
            subject.retire()
            log = [(n, a, z and min(z, today - 1), named) for n, a, z, named in log if a <= today]
            log.append((None, today, None, False))
        elif step == "roll back" and isinstance(subject, Documents):
            subject.roll_back(back := dice.randrange(len(logs)))
            log = rolled_back(log, logs[back], today)
        else:
            subject.load(limit)
            log.append((limit, today, None, False))
        logs.append(log)
        yield [limit_on(log, day) for day in range(1, END)]


def whole(limit):
    return {"parking.md": f"The parking fee is {limit} dollars a day."}


def sheet(limit):
    return {"site.csv": f"content\nGates open at six.\nThe parking fee is {limit} dollars a day.\n"}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_each_days_answer_is_the_models(service, calendar, seed):
    documents = Documents(service, (whole, sheet)[seed % 2])
    for expected in play(documents, calendar, seed):
        assert [documents.held(day) for day in range(1, END)] == [[each] * bool(each) for each in expected]
    for day, limit in list(enumerate(expected, 1))[seed % 4 :: 4]:
        quoted, decision = documents.answered(day)
        assert quoted == [limit] * bool(limit)
        assert decision == "defer" if not limit else decision == "assert" or day < FIRST_LOAD


@pytest.mark.parametrize("seed", range(SEEDS))
def test_each_days_verdict_is_the_models(service, calendar, seed):
    rules = Rules(service)
    *_, expected = play(rules, calendar, seed)
    assert [rules.held(day) for day in range(1, END)] == [[each] * bool(each) for each in expected]
