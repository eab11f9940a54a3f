"""konkyo score"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from konkyo.base.errors import BadInput, KonkyoError, TooLarge, Unavailable
from konkyo.cli.output import progress_bar, say, say_table
from konkyo.cli.target import Target, targeted

if TYPE_CHECKING:
    from konkyo.contract.operation import Backend, Progress
    from konkyo.rules.model_scores import LabelledInquiry

app = typer.Typer()

MOST_FAILURES = 10
"""In a row. Past that it is the model's set-up that is being measured."""


@app.command()
@targeted
def score(
    target: Target,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="JSON Lines, or folders with cases.jsonl.")],
    sample: Annotated[int, typer.Option(min=1, help="The most cases to take from each. A case is one call.")] = 400,
    seed: Annotated[int, typer.Option(help="Chooses the sample.")] = 0,
) -> None:
    """Score the configured decision model on labelled cases."""
    from konkyo.contract.models import LIST_MODELS
    from konkyo.contract.operation import Nothing
    from konkyo.rules.model_scores import mark, read_cases

    sets = [(path.stem, read_cases(path, sample, seed)) for path in paths]
    with target.connect() if target.url else target.scratch() as konkyo:
        if not (models := konkyo.call(LIST_MODELS, Nothing()).models):
            raise BadInput("There is no decision model to score: the local models are off, and no other is named.")
        with progress_bar() as progress:
            marks = [mark(name, cases, _replies(konkyo, models[0].name, cases, progress)) for name, cases in sets]
    say(f"Model: {models[0].name}")
    say_table(
        ("Set", "Accuracy", "Precision when sure", "No reply"),
        ((m.name, m.accuracy, m.precision, m.unanswered) for m in marks),
    )


def _replies(
    konkyo: "Backend", model: str, cases: "list[LabelledInquiry]", progress: "Progress"
) -> list[dict[str, float] | None]:
    from konkyo.contract.models import SYSTEM_ONE, SystemOne
    from konkyo.rules.model_scores import QUESTION

    replies: list[dict[str, float] | None] = []
    for case in cases:
        progress("Scoring", len(replies), len(cases))
        try:
            reply = konkyo.call(SYSTEM_ONE, SystemOne(model=model, **dict(case.inquiry)))
            replies.append(reply.answers[QUESTION].probabilities)
        except (Unavailable, TooLarge) as error:
            replies.append(None)
            if not any(replies[-MOST_FAILURES:]) and len(replies) >= min(MOST_FAILURES, len(cases)):
                raise KonkyoError(f"Stopped, as the last cases all failed. {error.message}") from None
    return replies
