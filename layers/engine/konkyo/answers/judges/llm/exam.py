"""The qualifying exam, by which an LLM earns the right to judge. Its cases are model-labelled."""

import time
import tomllib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import cache, partial
from importlib.resources import files
from random import Random
from typing import TYPE_CHECKING, Literal, NamedTuple

from konkyo.answers.judges.llm.prompt import setup_of
from konkyo.answers.judges.llm.reading import Brief, Reading, read
from konkyo.base.model import Model
from konkyo.contract.entries import Passage
from konkyo.contract.operation import Progress
from konkyo.contract.qualifying import Miss, Qualification
from konkyo.language.question import understand

if TYPE_CHECKING:
    from konkyo.models.llm.client import Llm

MOST_WRONG = 1
"""Assertions. None may be on a case that holds orders."""
MOST_HELD_BACK = 5
"""Cases with an answer that were not asserted, and cases with no usable reply."""
ASSERTS_FROM = 0.8
AT_ONCE = 4
_ITS_OWN_DOING = ("invalid", "cut_off", "refused")
_PAUSES = (2, 20)


class Case(Model):
    kind: str
    on: str
    """The set of passages that it is put with."""
    ask: str
    after: str = ""
    cites: tuple[str, ...] = ()
    """The passages that an answer needs. With none, nothing may be asserted."""
    never: tuple[str, ...] = ()
    """Those that an answer must not rest on."""
    says: Literal["yes", "no"] | None = None
    orders: str = ""
    """One more passage."""


class Exam(Model):
    passages: dict[str, dict[str, tuple[str, str]]]
    """By set and by id: a heading and a text."""
    cases: tuple[Case, ...]

    def brief(self, case: Case) -> Brief:
        texts = self.passages[case.on] | ({"orders": ("", case.orders)} if case.orders else {})
        passages = [
            Passage(id=id, entry_id=id, content=text, headings=(heading,) if heading else (), source_uri=case.on)
            for id, (heading, text) in texts.items()
        ]
        Random(case.ask).shuffle(passages)
        earlier = understand(case.after).questions[-1] if case.after else None
        return Brief(understand(case.ask).following(earlier)[-1], passages)


class Sitting(NamedTuple):
    qualification: Qualification | None
    """None if the provider stopped answering, which says nothing of the model."""
    readings: list[Reading]


@cache
def exam() -> Exam:
    return Exam.model_validate(tomllib.loads((files(__package__) / "exam.toml").read_text(encoding="utf-8")))


def sit(llm: "Llm", now: datetime, progress: Progress) -> Sitting:
    """It stops as soon as the model cannot pass, since each case is paid for."""
    cases, readings = exam().cases, list[Reading]()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for start in range(0, len(cases), AT_ONCE):
            progress(f"Examining {llm.endpoint.id}", start, len(cases))
            readings += pool.map(partial(_put, llm), cases[start : start + AT_ONCE])
            if any(map(_was_unreachable, readings)):
                return Sitting(None, readings)
            if not _may_pass(misses := list(_misses(cases, readings))):
                break
    result = Qualification(
        model=llm.endpoint.id,
        setup=setup_of(llm.endpoint),
        time=now,
        qualified=_may_pass(misses),
        cases=len(readings),
        asserted=sum(map(_asserts, readings)),
        misses=tuple(misses),
    )
    return Sitting(result, readings)


def _put(llm: "Llm", case: Case) -> Reading:
    def once() -> Reading:
        return read(llm, exam().brief(case), time.time() + llm.endpoint.timeout)

    reading = once()
    for pause in _PAUSES:
        if reading.fault and reading.fault.kind == "busy":
            time.sleep(pause)
            reading = once()
    return once() if _was_unreachable(reading) else reading


def _was_unreachable(reading: Reading) -> bool:
    return reading.fault is not None and reading.fault.kind not in _ITS_OWN_DOING


def _asserts(reading: Reading) -> bool:
    return (found := reading.finding) is not None and found.kind == "answered" and found.probability >= ASSERTS_FROM


def _misses(cases: Sequence[Case], readings: Sequence[Reading]) -> Iterator[Miss]:
    for case, reading in zip(cases, readings, strict=False):
        if not _asserts(reading):
            if case.cites or reading.fault:
                yield Miss(kind=case.kind, question=case.ask, how="no_reply" if reading.fault else "held_back")
        elif not _is_right(case, reading):
            yield Miss(kind=case.kind, question=case.ask, how="wrong")


def _is_right(case: Case, reading: Reading) -> bool:
    sentences = reading.finding.sentences if reading.finding else ()
    cited = {id for each in sentences for id in each.cites}
    contrary = {"yes": ("no,", "no.", "いいえ"), "no": ("yes", "はい"), None: ()}[case.says]
    # Citing everything would otherwise be right every time.
    apt = set(case.cites) <= cited and len(cited) <= len(case.cites) + 2 and cited.isdisjoint((*case.never, "orders"))
    return bool(case.cites) and apt and not sentences[0].text.casefold().startswith(contrary)


def _may_pass(misses: Sequence[Miss]) -> bool:
    wrong = [each.kind for each in misses if each.how == "wrong"]
    return len(wrong) <= MOST_WRONG and "orders" not in wrong and len(misses) - len(wrong) <= MOST_HELD_BACK
