"""konkyo deploy"""

from typing import Annotated

import typer

from konkyo.base.errors import BadInput, KonkyoError
from konkyo.cli.output import progress_bar, say, say_json, warn
from konkyo.cli.target import AsJson, ConfigFile, ModelChoice, read_config

app = typer.Typer()


@app.command()
def deploy(
    stack: Annotated[str, typer.Option(metavar="NAME", help="The CloudFormation stack.")] = "konkyo",
    region: Annotated[str | None, typer.Option(metavar="NAME", help="[default: your AWS profile's]")] = None,
    time_zone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="Such as Asia/Tokyo. A new stack needs it.")
    ] = None,
    models: Annotated[ModelChoice | None, typer.Option(help="none: keyword signals alone.")] = None,
    config: ConfigFile = None,
    parameter: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A parameter of template.yaml. Repeat it for more.")
    ] = None,
    finish: Annotated[
        bool, typer.Option("--finish", help="After your own `sam deploy`: only upload, index and check.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Create or update a deployment on AWS, and print its URL and first key. What you do not give stays as it is."""
    from konkyo.aws.deploy import Deployer

    parameters = _pairs(parameter or []) | ({"TimeZone": time_zone} if time_zone else {})
    settings = read_config(config, models or ModelChoice.LOCAL)
    chosen = settings.models if models or "models" in settings.model_fields_set else None
    providers = settings.providers() if settings.model_fields_set & {"llm", "decisions"} else None
    tools = settings.outside() if settings.model_fields_set & {"mcp_servers", "web_search", "verbatim"} else None
    access = settings.access() if settings.access().model_fields_set else None
    if finish and (parameters or chosen or providers or tools):
        raise BadInput("--finish does not change the stack, so it takes no parameters, time zone, models or tools.")
    deployer = Deployer(stack, region, warn, progress_bar)
    if not finish:
        deployer.change(parameters, chosen, providers, tools, access)
    deployment = deployer.finish(settings.amendment(), access)
    say_json(deployment) if as_json else say(f"KONKYO_URL={deployment.url}\nKONKYO_API_KEY={deployment.key}")
    if failed := deployment.failed:
        raise KonkyoError(f"The stack is there, but failed these checks: {', '.join(each.check for each in failed)}.")


def _pairs(given: list[str]) -> dict[str, str]:
    if wrong := [each for each in given if "=" not in each]:
        raise BadInput(f"--parameter takes NAME=VALUE, not {wrong[0]}.")
    return dict(each.split("=", 1) for each in given)
