"""S1: fix the time, and with it the day whose entries and rules count."""

from datetime import datetime

from konkyo.audit.register import time_zone
from konkyo.base import clock
from konkyo.base.model import Model
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import Received, State


class Reading(Model):
    time: datetime


def run(state: State, context: Context) -> None:
    def read() -> Reading:
        """In the store's time zone: a rule that starts on 1 April starts at its midnight, whoever runs the check."""
        return Reading(time=clock.now().astimezone(time_zone(context.engine.store.catalog)))

    time = context.observer.observe("clock", None, Reading, read).time
    state.received = Received(time=time, day=state.request.input.as_of or time.date())
