"""How questions have been decided, how fast, at what cost and how rightly."""

from datetime import date

from pydantic import Field

from konkyo.base.model import Model
from konkyo.contract.calibration import Bin
from konkyo.contract.metrics import Span
from konkyo.contract.operation import Operation


class Latency(Model):
    """Milliseconds in the stages, without the record's write. Rounded up, by at most 5%."""

    median: float
    p95: float


class Spending(Model):
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float = Field(description="By the prices that were in the config at the time.")
    unpriced: int = Field(description="Calls that used tokens of a model with no price.")
    cached_tokens: int = Field(0, description="Those of the input tokens that the provider read from its cache.")
    failed: int = Field(0, description="Calls that gave no usable reply.")


class Figures(Model):
    decisions: dict[str, int] = Field(description="Questions, by decision or failure.")
    question_ms: Latency | None
    check_ms: Latency | None
    models: dict[str, Spending] = Field(description="Calls to outside models, for any purpose.")
    right: int = Field(description="Answers marked right. They count on the day of the mark that stands.")
    wrong: int


class Overview(Model):
    overall: Figures
    periods: dict[date, Figures] = Field(description="By each period's first day.")
    calibration: tuple[Bin, ...] = Field(description="Marked answers, by the confidence that they were given with.")


OVERVIEW = Operation(
    "overview",
    "POST",
    "/api/v1/overview",
    ("edit", "audit"),
    Span,
    Overview,
    "Count decisions, marks, latency and model cost over time",
    background=True,
)
