"""The figures of the overview."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from itertools import accumulate
from statistics import fmean
from typing import get_args

from pydantic_core import from_json

from konkyo.audit.checks import open_parts
from konkyo.audit.tallies import Tally, period_of
from konkyo.base.errors import KonkyoError
from konkyo.contract.asking import DecisionType
from konkyo.contract.calibration import Bin
from konkyo.contract.model_calls import Called, outside_calls
from konkyo.contract.models import CALL_TYPES
from konkyo.contract.operation import Progress
from konkyo.contract.overview import Figures, Latency, Overview, Spending
from konkyo.contract.shares import Share
from konkyo.contract.traces import TRACE_TYPES
from konkyo.feedback.marks import DayMarks, Note, standing
from konkyo.pipeline.recording import Recording
from konkyo.storage.protocols import Store, Stored

_STEP = 1.05
"""Times are counted in bands that each end this much later than the last, so that days add up to any period."""
_QUICKEST_MS = 0.01
_BINS = 10
_OUTCOMES = (*get_args(DecisionType), "failure")


class DayActivity(Tally):
    NAME = "activity"
    TYPES = (*TRACE_TYPES, *CALL_TYPES)

    decisions: Counter[str] = Counter()
    question_bands: Counter[int] = Counter()
    check_bands: Counter[int] = Counter()
    models: dict[str, dict[str, float]] = {}
    """The fields of Spending, by model."""

    def add(self, store: Store, records: Iterable[Stored]) -> None:
        for stored in records:
            with suppress(KonkyoError):
                if stored.record.type in CALL_TYPES:
                    # A decision is a call, a chat holds one, and a drafting holds one for each attempt.
                    outcome = from_json(open_parts(stored)["call"])["outcome"]
                    self._spend(outside_calls(outcome.get("attempts") or [outcome.get("call", outcome)]))
                else:
                    self._count(Recording(stored))

    def _count(self, recording: Recording) -> None:
        if outcome := recording.question_outcome():
            self.decisions[outcome] += 1
        ms = max(recording.milliseconds(), _QUICKEST_MS)
        (self.question_bands if outcome else self.check_bands)[math.ceil(math.log(ms, _STEP))] += 1
        self._spend(recording.outside_calls())

    def _spend(self, calls: Iterable[Called]) -> None:
        for called in calls:
            spent, tokens = self.models.setdefault(called.model, {}), called.usage.model_dump()
            counts = {
                "calls": 1,
                "failed": bool(called.fault),
                "unpriced": any(tokens.values()) and called.cost is None,
            }
            for name, amount in (tokens | counts | {"cost": called.cost or 0}).items():
                spent[name] = spent.get(name, 0) + amount


def overview(store: Store, days: list[date], period: str, progress: Progress) -> Overview:
    activity: dict[date, list[DayActivity]] = defaultdict(list)
    for done, (day, tally) in enumerate(DayActivity.by_day(store, days)):
        progress("Counting days", done, len(days))
        activity[period_of(day, period)].append(tally)
    made: dict[Note, date] = {}
    for day, marked in DayMarks.by_day(store, days):
        made |= dict.fromkeys(marked.marks, period_of(day, period))
    marks: dict[date, list[Note]] = defaultdict(list)
    for note in (every := standing(made)):
        marks[made[note]].append(note)
    return Overview(
        overall=_figures([tally for tallies in activity.values() for tally in tallies], every),
        periods={start: _figures(tallies, marks[start]) for start, tallies in activity.items()},
        calibration=_bins(every),
    )


def _figures(tallies: Sequence[DayActivity], marks: Sequence[Note]) -> Figures:
    spent: dict[str, list[dict[str, float]]] = defaultdict(list)
    for tally in tallies:
        for model, amounts in tally.models.items():
            spent[model].append(amounts)
    right = sum(note.right for note in marks)
    return Figures(
        decisions={name: sum(tally.decisions[name] for tally in tallies) for name in _OUTCOMES},
        question_ms=_latency(tally.question_bands for tally in tallies),
        check_ms=_latency(tally.check_bands for tally in tallies),
        models={model: _total(spent[model]) for model in sorted(spent)},
        right=right,
        wrong=len(marks) - right,
    )


def _total(amounts: list[dict[str, float]]) -> Spending:
    return Spending.model_validate(
        {name: math.fsum(each.get(name, 0) for each in amounts) for name in Spending.model_fields}
    )


def _latency(days: Iterable[Counter[int]]) -> Latency | None:
    bands: Counter[int] = Counter()
    for day in days:
        bands.update(day)
    rising = sorted(bands)
    reached = list(zip(rising, accumulate(bands[band] for band in rising), strict=True))

    def at(share: float) -> float:
        return next(round(_STEP**band, 3) for band, count in reached if count >= share * reached[-1][1])

    return Latency(median=at(0.5), p95=at(0.95)) if bands else None


def _bins(marks: Iterable[Note]) -> tuple[Bin, ...]:
    bands: list[list[Note]] = [[] for _ in range(_BINS)]
    for note in marks:
        bands[min(int(note.confidence * _BINS), _BINS - 1)].append(note)
    return tuple(
        Bin(
            confidence=round(fmean([each.confidence for each in band]), 4),
            right=Share.among([each.right for each in band]),
        )
        for band in bands
        if band
    )
