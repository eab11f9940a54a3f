"""Running a past request again, and where the two runs part."""

from typing import Literal

from pydantic import Field, JsonValue

from konkyo.base.model import Model, added
from konkyo.contract.operation import Operation
from konkyo.contract.traces import TraceId


class Replay(TraceId):
    live: bool = Field(False, description="Call the sources and models again, in place of what they said then.")


class ReplayResult(Model):
    result: Literal["deterministic", "nondeterministic"]
    layer: str | None = Field(description="The first layer at which the runs differ.")
    cause: str | None
    details: dict[str, JsonValue] = Field(
        description="Empty if the runs agree. Otherwise `left` is what the record has at `path`, and `right` the rerun."
    )
    changed_since: list[str] = added([], description="A live replay uses the pinned versions. These are not current.")


REPLAY = Operation(
    "replay", "POST", "/api/v1/traces/{trace_id}/replay", ("ask", "audit"), Replay, ReplayResult, "Replay a trace"
)
REPLAY_LIVE = Operation(
    "replay_live",
    "POST",
    "/api/v1/traces/{trace_id}/replay/live",
    ("ask", "audit"),
    TraceId,
    ReplayResult,
    "Replay a trace live, however long that takes",
    background=True,
)
