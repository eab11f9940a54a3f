"""konkyo llm"""

import typer

from konkyo.cli.output import progress_bar, say, say_json, say_table
from konkyo.cli.target import AsJson, Target, targeted

app = typer.Typer(name="llm", help="Examine the configured LLM.", no_args_is_help=True)


@app.command()
@targeted
def check(target: Target, as_json: AsJson = False) -> None:
    """Have each configured LLM sit the qualifying exam. Only one that passes may judge and word answers."""
    from konkyo.contract.qualifying import CHECK_LLM, LlmCheck

    with target.connect(create=True) as konkyo, progress_bar() as progress:
        found = konkyo.call(CHECK_LLM, LlmCheck(), progress=progress)
    if as_json:
        say_json(found)
    for each in () if as_json else found.models:
        say(each.summary())
        if each.result and not each.problem:
            usage, cost = each.usage, "" if each.cost is None else f", which cost {each.cost:g}"
            say(f"{each.result.cases} cases: {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out{cost}.")
            if misses := each.result.misses:
                say_table(("Miss", "Kind", "Question"), ((miss.how, miss.kind, miss.question) for miss in misses))
    if not all(each.qualified and not each.problem for each in found.models):
        raise typer.Exit(1)
