"""konkyo serve"""

from pathlib import Path
from typing import Annotated

import typer

from konkyo.cli.loading import load
from konkyo.cli.output import progress_bar, warn
from konkyo.cli.target import ConfigFile, Data, Key, ModelChoice, Models, data_folder, read_config

app = typer.Typer()


@app.command()
def serve(
    knowledge: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="A file or folder to load first. Repeat it for more.")
    ] = None,
    rules: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Rules to load as effective. Repeat it for more.")
    ] = None,
    data: Data = None,
    config: ConfigFile = None,
    models: Models = ModelChoice.LOCAL,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a key.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8082,
    key: Key = None,
) -> None:
    """Serve the API and the console. A new store that is given no files gets a small demo."""
    from konkyo.api import server
    from konkyo.contract.calibration import GET_CALIBRATION, STALE
    from konkyo.contract.operation import Nothing
    from konkyo.contract.qualifying import CHECK_LLM, LlmCheck
    from konkyo.contract.rules import LOAD_RULES, RuleLoad
    from konkyo.rules.files import collect
    from konkyo.sdk.demo import load_demo
    from konkyo.sdk.embedded import open_service

    settings = read_config(config, models)
    with open_service(data_folder(data), settings) as service:
        access = server.access_for(service, host, key, settings)
        with server.bind(host, port) as listener:
            if knowledge:
                warn(load(service, knowledge, restore=False).summary())
            if rules:
                warn(service.call(LOAD_RULES, RuleLoad(files=collect(rules), restore=False)).summary())
            if not knowledge and not rules and load_demo(service.engine):
                warn("Loaded the demo. It goes as soon as you add knowledge or rules of your own.")
            if service.call(GET_CALIBRATION, Nothing()).calibration == "stale":
                warn(STALE)
            service.engine.warm()
            with progress_bar() as progress:
                examined = service.call(CHECK_LLM, LlmCheck(only_if_due=True), progress=progress)
            for each in examined.models:
                warn(each.summary())
            listener.listen()
            warn(f"Konkyo is ready at http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
            server.serve(service, access, listener)
