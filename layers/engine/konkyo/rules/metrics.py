"""Verdicts and corrections over time, by rule and by caller. A correction counts on the day of its verdict."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date
from typing import Any

from konkyo.audit.register import time_zone
from konkyo.audit.tallies import days_between, id_range, period_of
from konkyo.contract.metrics import Metrics, MetricsQuery, Mix
from konkyo.contract.operation import Progress
from konkyo.rules.corrections import standing
from konkyo.rules.day_counts import DayCounts, caller_of
from konkyo.rules.reasons import ORDER
from konkyo.storage.protocols import Store

CORRECTED = "corrected"

Counts = Counter[str]


def measure(store: Store, query: MetricsQuery, today: date, progress: Progress) -> Metrics:
    days = days_between(query.since, query.until, today)
    periods: dict[date, Counts] = {period_of(day, query.period): Counter() for day in days}
    rules: dict[str, Counts] = defaultdict(Counter)
    callers: dict[str, Counts] = defaultdict(Counter)

    def add(day: date, caller: str, overall: Mapping[Any, int], by_rule: Mapping[str, Mapping[Any, int]]) -> None:
        if query.caller not in (None, caller) or (query.rule_id and query.rule_id not in by_rule):
            return
        if query.rule_id:
            overall, by_rule = by_rule[query.rule_id], {query.rule_id: by_rule[query.rule_id]}
        periods[period_of(day, query.period)].update(overall)
        callers[caller].update(overall)
        for rule_id, counts in by_rule.items():
            rules[rule_id].update(counts)

    for done, (day, tally) in enumerate(DayCounts.by_day(store, days)):
        progress("Counting days", done, len(days))
        counted = tally.by_caller(store)
        for caller, counts in counted.items():
            add(day, caller, counts.verdicts, counts.rules)
        for note in standing(store, *id_range(day, time_zone(store.catalog))) if counted else ():
            if caller := caller_of(store, note.trace_id):
                add(day, caller, {CORRECTED: 1}, {rule_id: {CORRECTED: 1} for rule_id in note.rule_ids})
    return Metrics(
        overall=_mix(sum(periods.values(), Counter())),
        periods={start: _mix(tally) for start, tally in periods.items()},
        rules={rule_id: _mix(rules[rule_id]) for rule_id in sorted(rules)},
        callers={caller: _mix(callers[caller]) for caller in sorted(callers)},
    )


def _mix(tally: Counts) -> Mix:
    total = tally.total() - tally[CORRECTED]
    return Mix(
        total=total,
        verdicts={verdict: tally[verdict] for verdict in ORDER},
        corrected=tally[CORRECTED],
        needs_confirmation_rate=round(tally["NEEDS_CONFIRMATION"] / (total or 1), 4),
        correction_rate=round(tally[CORRECTED] / (total or 1), 4),
    )
