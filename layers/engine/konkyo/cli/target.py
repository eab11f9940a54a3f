"""The options that say which store or deployment a command works on."""

import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from konkyo.base.errors import BadInput

if TYPE_CHECKING:
    from konkyo.contract.operation import Backend
    from konkyo.pipeline.config import Config


class ModelChoice(StrEnum):
    LOCAL = "local"
    NONE = "none"


Data = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The embedded store. [default: $KONKYO_DATA or ./.konkyo]")
]
Url = Annotated[str | None, typer.Option(metavar="URL", help="A running server or deployment. [default: $KONKYO_URL]")]
Key = Annotated[str | None, typer.Option(envvar="KONKYO_API_KEY", metavar="KEY", help="The API key.")]
ConfigFile = Annotated[Path | None, typer.Option(envvar="KONKYO_CONFIG", metavar="FILE", help="A YAML config file.")]
Models = Annotated[
    ModelChoice, typer.Option(envvar="KONKYO_MODELS", help="none: keyword signals alone, with no download.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def data_folder(data: Path | None) -> Path:
    return data or Path(os.environ.get("KONKYO_DATA") or ".konkyo")


def read_config(path: Path | None, models: ModelChoice) -> "Config":
    from konkyo.models.settings import ModelSettings
    from konkyo.pipeline.config import Config

    config = Config.read(path) if path else Config()
    return config.model_copy(update={"models": ModelSettings.none()}) if models is ModelChoice.NONE else config


class Target(NamedTuple):
    data: Data = None
    url: Url = None
    key: Key = None
    config: ConfigFile = None
    models: Models = ModelChoice.LOCAL

    @property
    def server(self) -> str | None:
        """None for an embedded store."""
        if self.data and self.url:
            raise BadInput("Give --data or --url, not both.")
        return self.url or (None if self.data else os.environ.get("KONKYO_URL"))

    @contextmanager
    def connect(self, *, create: bool = False, amend: bool = False, prepare: bool = False) -> Iterator["Backend"]:
        """Only commands that put something in `create` a store: a mistyped --data must not verify as an empty log.

        `amend` stores the config's taboo rules and glossary. `prepare` gets the models before any deadline starts.
        """
        if server := self.server:
            from konkyo.sdk.client import Client

            if self.config and self.config != Path(os.environ.get("KONKYO_CONFIG", "")):
                raise BadInput("A server keeps its own config. Use `konkyo policy set FILE`, or leave out --config.")
            with Client(server, self.key) as client:
                yield client
            return
        from konkyo.sdk.embedded import open_service

        settings = read_config(self.config, self.models)
        if not amend:
            settings = settings.model_copy(update=dict.fromkeys(("taboo", "glossary", "contacts", "time_zone")))
        with open_service(data_folder(self.data), settings, create=create) as service:
            if prepare:
                service.engine.prepare()
            yield service

    @contextmanager
    def scratch(self) -> Iterator["Backend"]:
        """An empty store in this one's place, which leaves nothing behind."""
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder, self._replace(data=Path(folder)).connect(create=True) as service:
            yield service

    def for_loading(self, validate_only: bool) -> AbstractContextManager["Backend"]:
        """Files can be checked where there is no store, and checking them makes none."""
        from konkyo.storage.local import is_store

        if not validate_only:
            return self.connect(create=True, amend=True)
        return self.connect() if self.server or is_store(data_folder(self.data)) else self.scratch()


def targeted(command: Callable[..., None]) -> Callable[..., None]:
    """Typer has no groups of options, so the command's first parameter, a Target, is shown to it as its fields."""

    @wraps(command, assigned=("__name__", "__doc__"))
    def with_options(**given: Any) -> None:
        command(Target(*map(given.pop, Target._fields)), **given)

    _, *own = inspect.signature(command).parameters.values()
    options = inspect.signature(Target).parameters.values()
    with_options.__signature__ = inspect.Signature([*own, *options])  # type: ignore[attr-defined]
    return with_options
