"""konkyo mcp"""

import typer

from konkyo.cli.target import Target, data_folder, read_config, targeted

app = typer.Typer()


@app.command()
@targeted
def mcp(target: Target) -> None:
    """Serve MCP tools to an AI agent over stdio. With a key, the agent has that key's name and roles."""
    from konkyo.api.mcp import stdio
    from konkyo.sdk.in_process import Embedded

    if target.server:
        with target.connect() as remote:
            return stdio.serve(remote.call)
    config = read_config(target.config, target.models)
    with Embedded(data_folder(target.data), config=config, key=target.key, create=False) as local:
        return stdio.serve(local.call)
