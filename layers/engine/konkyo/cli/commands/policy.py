"""konkyo policy"""

from pathlib import Path
from typing import Annotated

import typer

from konkyo.cli.output import say
from konkyo.cli.target import Target, targeted

app = typer.Typer(name="policy", help="Change the taboo rules, the glossary and the contacts.", no_args_is_help=True)


@app.command("set")
@targeted
def set_policy(target: Target, file: Annotated[Path, typer.Argument(help="A config file.")]) -> None:
    """Apply a config file's taboo rules, glossary and contacts, from the next question on."""
    from konkyo.contract.policy import AMEND_POLICY
    from konkyo.pipeline.config import Config

    amendment = Config.read(file).amendment()
    with target.connect(create=True) as konkyo:
        say(f"Policy version {konkyo.call(AMEND_POLICY, amendment).version or 'default'}")
