"""Where a revision stands in its life, and who put it there."""

from datetime import datetime
from typing import Literal

from konkyo.base.model import Model

Standing = Literal["draft", "approved", "effective", "superseded", "retired", "expired", "rejected", "replaced"]
"""A draft is replaced when another is saved or loaded in its place."""


class Act(Model):
    by: str
    time: datetime
