"""The whole engine in this process, over a folder. It creates no AWS client, unless the config names an AWS service."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from konkyo.contract.policy import AMEND_POLICY
from konkyo.models.llm.secrets import secret_reader
from konkyo.pipeline.config import Config
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.runner import InProcessRunner
from konkyo.service import jobs
from konkyo.service.core import Service
from konkyo.sources.tools.outside import Outside
from konkyo.storage.local import open_store

CLOSING_SECONDS = 2


@contextmanager
def open_service(data: Path, config: Config | None = None, *, create: bool = True) -> Iterator[Service]:
    config = config or Config()

    @cache
    def models_folder() -> Path:
        from konkyo.models.prepare import prepare

        return prepare(config.models)

    read_secret = secret_reader(lambda name: _secrets_manager()(name))
    with open_store(data, create=create) as store:
        engine = Engine(store, config.models, lambda name: models_folder() / name, config.providers(), read_secret)
        engine.outside = outside = Outside(config.outside(), read_secret)
        service = Service(engine, InProcessRunner(engine), jobs.Threads())
        service.call(AMEND_POLICY, config.amendment())
        try:
            yield service
        finally:
            outside.close()
            # A command that only reads, such as a verification, must leave the store as it found it.
            if engine.chain.has_written:
                from konkyo.service.upkeep import settle

                settle(service, CLOSING_SECONDS)


@cache
def _secrets_manager() -> Callable[[str], str]:
    from konkyo.storage.aws.secrets import SecretsManager

    return SecretsManager()
