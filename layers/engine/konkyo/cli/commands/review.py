"""konkyo review"""

from typing import Annotated

import typer

from konkyo.cli.output import progress_bar, say, say_json, say_table
from konkyo.cli.target import AsJson, Target, targeted

app = typer.Typer(name="review", help="Mark answers, and deal with what was left open.", no_args_is_help=True)

Since = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="The first day. [default: 29 days ago]")]


@app.command("list")
@targeted
def list_queue(
    target: Target,
    since: Since = None,
    grouped: Annotated[int, typer.Option(help="How many of the latest deferred questions to group.")] = 200,
    as_json: AsJson = False,
) -> None:
    """List deferred questions, reported answers and cases that need confirmation."""
    from konkyo.contract.review import REVIEW_QUEUE

    query = REVIEW_QUEUE.parse({"since": since, "grouped": grouped})
    with target.connect() as konkyo:
        queue = konkyo.call(REVIEW_QUEUE, query)
    if as_json:
        return say_json(queue)
    rows = [
        *(
            (f"deferred {number}", each.trace_id, str(each.count), " → ".join((*each.follows, each.text)))
            for number, group in enumerate(queue.groups, 1)
            for each in group.wordings
        ),
        *(("reported", each.mark.trace_id, "1", each.question) for each in queue.reports),
        *(("unconfirmed", each.trace_id, "1", each.reason) for each in queue.cases),
        *(("outdated answer", each.entry_id, "", each.question) for each in queue.outdated_answers),
        *(("outdated rule", each.rule_id, "", f"{each.source} has changed") for each in queue.outdated_rules),
    ]
    if rows:
        say_table(("WHAT", "ID", "TIMES", "TEXT"), rows)
    elif not queue.withheld:
        say("Nothing is waiting.")
    if queue.withheld:
        say(f"Other owners have {queue.withheld:,} waiting.")
    if queue.recheck:
        say("The knowledge has changed since some were asked. `konkyo review recheck` closes those that it answers.")
    more = queue.more_groups or queue.more_questions or queue.more_reports or queue.more_cases
    return say("More are waiting, and are listed as these are closed.") if more else None


@app.command()
@targeted
def mark(
    target: Target,
    trace_id: Annotated[str, typer.Argument(metavar="TRACE_ID")],
    right: Annotated[bool, typer.Option("--right/--wrong", show_default=False)],
    comment: str = "",
) -> None:
    """Mark an answer right or wrong."""
    from konkyo.contract.marks import MARK_ANSWER

    given = MARK_ANSWER.parse({"trace_id": trace_id, "right": right, "comment": comment})
    with target.connect() as konkyo:
        konkyo.call(MARK_ANSWER, given)
    say("Marked right." if right else "Marked wrong. It is now in the review queue.")


@app.command()
@targeted
def answer(
    target: Target,
    question: str,
    text: Annotated[str, typer.Argument(metavar="ANSWER")],
    also: Annotated[list[str] | None, typer.Option(help="Another wording of the question.")] = None,
    trace: Annotated[list[str] | None, typer.Option(metavar="TRACE_ID", help="Close it if this answers it.")] = None,
    audience: Annotated[list[str] | None, typer.Option(metavar="GROUP", help="Who may read it.")] = None,
    replace: Annotated[str | None, typer.Option(metavar="ANSWER_ID", help="The answer that this revises.")] = None,
    correction: Annotated[bool, typer.Option("--correction", help="For past days too.")] = False,
    valid_from: Annotated[str | None, typer.Option(metavar="DAY")] = None,
    as_json: AsJson = False,
) -> None:
    """Publish a question and its answer as knowledge, under your name."""
    from konkyo.contract.review import ANSWER_QUESTION

    given = ANSWER_QUESTION.parse(
        {"question": question, "answer": text, "rewordings": also or [], "trace_ids": trace or [], "audience": audience}
        | {"replaces": replace, "correction": correction, "valid_from": valid_from}
    )
    with target.connect(amend=True, prepare=True) as konkyo, progress_bar() as progress:
        done = konkyo.call(ANSWER_QUESTION, given, progress=progress)
    if as_json:
        return say_json(done)
    say(done.change.summary())
    for passage in done.contradicts:
        say(f"{passage.source_uri} ({passage.position}) says otherwise: {passage.content}")
    rows = ((each.decision, "yes" if each.answered else "no", each.text) for each in done.retried)
    return say_table(("NOW", "SETTLED BY THIS", "QUESTION"), rows)


@app.command()
@targeted
def answers(
    target: Target,
    words: Annotated[str | None, typer.Argument(help="Words that must all occur.")] = None,
    as_json: AsJson = False,
) -> None:
    """List or search the owners' answers."""
    from konkyo.cli.paging import as_one_page
    from konkyo.contract.review import LIST_ANSWERS

    with target.connect() as konkyo:
        page = as_one_page(konkyo, LIST_ANSWERS, LIST_ANSWERS.parse({"q": words}), "answers")
    if as_json:
        return say_json(page)
    rows = ((e.entry_id, e.unconfirmed_from or "", e.question, " ".join(e.answer.split())[:80]) for e in page.answers)
    return say_table(("ID", "UNCONFIRMED FROM", "QUESTION", "ANSWER"), rows)


@app.command()
@targeted
def confirm(target: Target, entry_ids: Annotated[list[str], typer.Argument(metavar="ANSWER_ID...")]) -> None:
    """Say that owners' answers still hold, though documents have changed."""
    from konkyo.contract.review import CONFIRM_ANSWERS

    with target.connect(amend=True) as konkyo:
        say(konkyo.call(CONFIRM_ANSWERS, CONFIRM_ANSWERS.parse({"entry_ids": entry_ids})).summary())


@app.command()
@targeted
def close(target: Target, trace_ids: Annotated[list[str], typer.Argument(metavar="TRACE_ID...")]) -> None:
    """Take traces out of the queue."""
    from konkyo.contract.review import CLOSE_REVIEW

    closing = CLOSE_REVIEW.parse({"trace_ids": trace_ids})
    with target.connect() as konkyo:
        made = konkyo.call(CLOSE_REVIEW, closing)
    say(f"Closed: {made.closed:,}." + (f" To undo: konkyo review reopen {made.closure_id}" if made.closed else ""))


@app.command()
@targeted
def reopen(target: Target, closure_id: Annotated[str, typer.Argument(help="As `close` or `recheck` gave it.")]) -> None:
    """Put closed traces back in the queue."""
    from konkyo.contract.review import REOPEN_REVIEW

    reopening = REOPEN_REVIEW.parse({"closure_id": closure_id})
    with target.connect() as konkyo:
        say(f"Reopened: {konkyo.call(REOPEN_REVIEW, reopening).reopened:,}.")


@app.command()
@targeted
def recheck(target: Target, since: Since = None) -> None:
    """Ask the deferred questions again, and close those that the knowledge now answers."""
    from konkyo.contract.review import RECHECK_REVIEW

    query = RECHECK_REVIEW.parse({"since": since})
    with target.connect(amend=True, prepare=True) as konkyo, progress_bar() as progress:
        answered = konkyo.call(RECHECK_REVIEW, query, progress=progress).answered
    if not answered:
        return say("No question is newly answered.")
    rows = ((each.closure_id, each.text, each.source_uri) for each in answered)
    return say_table(("CLOSURE", "QUESTION", "ANSWERED BY"), rows)


@app.command()
@targeted
def answered(target: Target, as_json: AsJson = False) -> None:
    """List your own deferred questions that an owner has since answered."""
    from konkyo.contract.operation import Nothing
    from konkyo.contract.review import MY_ANSWERED

    with target.connect() as konkyo:
        found = konkyo.call(MY_ANSWERED, Nothing())
    if as_json:
        return say_json(found)
    return say("\n\n".join(f"{each.question}\n{each.answer}\n({each.source_uri})" for each in found.answers) or "None.")
