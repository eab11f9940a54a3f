"""The engine put together over AWS. A function does this once, and keeps it while it is warm."""

from functools import cache, cached_property
from pathlib import Path

from konkyo.aws.settings import Settings, decode_models, decode_providers, decode_tools, enter_zone
from konkyo.base.errors import Unavailable
from konkyo.models.llm.secrets import secret_reader
from konkyo.pipeline.engine import Engine
from konkyo.sources.tools.outside import Outside
from konkyo.storage.aws import open_store
from konkyo.storage.aws.clients import Clients, translated
from konkyo.storage.aws.secrets import SecretsManager
from konkyo.storage.protocols import Blobs, Store

MODELS = "models"
SEALER_SECONDS = 25


def prepared(blobs: Blobs, prefix: str) -> Path:
    """A folder that deployment or the worker has stored."""
    if folder := blobs.folder(prefix):
        return folder
    raise Unavailable(f"The deployment's {prefix.partition('/')[0]} are not ready. Run `konkyo deploy --finish`.")


class Root:
    def __init__(self, settings: Settings, clients: Clients) -> None:
        self.settings = settings
        self.clients = clients
        self.models = decode_models(settings.models)
        self.store = open_store(settings, clients)._replace(
            sealer=self._order_seal if settings.sealer_function else None
        )

    @cached_property
    def engine(self) -> Engine:
        return self.engine_over(self.store)

    def engine_over(self, store: Store) -> Engine:
        read_secret = secret_reader(SecretsManager(self.clients))
        engine = Engine(
            store,
            self.models,
            lambda name: prepared(store.blobs, f"{MODELS}/{name}"),
            decode_providers(self.settings.providers),
            read_secret,
        )
        engine.outside = Outside(decode_tools(self.settings.tools), read_secret)
        return engine

    def _order_seal(self, order: bytes) -> bytes:
        with translated():
            reply = self.clients("lambda", SEALER_SECONDS).invoke(
                FunctionName=self.settings.sealer_function, Payload=order
            )
            if "FunctionError" in reply:
                raise Unavailable("The sealer failed. Its log says where.")
            return bytes(reply["Payload"].read())


@cache
def root() -> Root:
    settings = Settings.from_environment()
    enter_zone(settings.time_zone)
    return Root(settings, Clients())
