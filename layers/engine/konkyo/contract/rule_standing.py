"""Where a revision stands in its life, and who put it there."""

from datetime import datetime
from typing import Literal

from konkyo.base.model import Model

Standing = Literal["draft", "approved", "effective", "superseded", "retired", "expired", "rejected"]


class Act(Model):
    by: str
    time: datetime
