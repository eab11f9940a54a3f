"""Tallying records as they settle, so that whoever opens a list or a chart does not wait for a day's worth."""

from konkyo.audit.register import today
from konkyo.audit.tallies import days_between
from konkyo.feedback.activity import DayActivity
from konkyo.feedback.closures import DayClosed
from konkyo.feedback.marks import DayMarks
from konkyo.feedback.queue import DayUnsettled
from konkyo.rules.day_counts import DayCounts
from konkyo.storage.protocols import Store


def keep_up(store: Store) -> int:
    """Over all the days shown by default, as an erasure can undo any of them. Gives how many tallies are up to date."""
    days = days_between(None, None, today(store.catalog))
    kinds = (DayCounts, DayActivity, DayUnsettled, DayClosed, DayMarks)
    return sum(1 for kind in kinds for _ in kind.by_day(store, days))
