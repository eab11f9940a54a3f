"""Someone's word that an answer was right or wrong."""

from typing import Literal

from pydantic import Field

from konkyo.base.model import Model
from konkyo.contract.fields import Id
from konkyo.contract.operation import Operation
from konkyo.contract.traces import TraceId

Markers = Literal["owners", "all"]


class NewMark(Model):
    trace_id: Id
    right: bool = Field(strict=True)
    comment: str = Field("", max_length=2000, description="It is erased with the trace.")


class Mark(NewMark):
    mark_id: str
    time: str
    by: str
    by_owner: bool = Field(description="It was made with the role edit, and outranks the asker's own.")


class Marks(Model):
    marks: list[Mark] = Field(description="The latest 50, newest first.")


PATH = "/api/v1/traces/{trace_id}/marks"

MARK_ANSWER = Operation("mark_answer", "POST", PATH, ("ask", "edit"), NewMark, Mark, "Mark an answer right or wrong")
LIST_MARKS = Operation("list_marks", "GET", PATH, ("ask", "edit", "audit"), TraceId, Marks, "List an answer's marks")
