"""An engine that reads a store and changes nothing in it, even if it is killed."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from konkyo.models.settings import ModelSettings
from konkyo.pipeline.engine import Engine
from konkyo.storage.protocols import Blobs


class _Overlay:
    """New blobs stay in memory and new folders in a temporary one. The rest are read from underneath."""

    def __init__(self, under: Blobs, scratch: Path) -> None:
        self._under = under
        self._scratch = scratch
        self._blobs: dict[str, bytes] = {}

    def put(self, key: str, data: bytes) -> None:
        self._blobs[key] = data

    def get(self, key: str) -> bytes | None:
        return self._blobs[key] if key in self._blobs else self._under.get(key)

    def put_folder(self, prefix: str, folder: Path) -> None:
        shutil.copytree(folder, self._scratch / prefix)

    def folder(self, prefix: str) -> Path | None:
        return self._scratch / prefix if (self._scratch / prefix).is_dir() else self._under.folder(prefix)

    def scratch(self) -> AbstractContextManager[str]:
        return tempfile.TemporaryDirectory(dir=self._scratch)

    def delete(self, prefix: str) -> None:
        raise TypeError("a trial deletes nothing")

    def names(self, prefix: str) -> list[str]:
        raise TypeError("a trial lists nothing")


def _no_model(name: str) -> Path:
    raise TypeError("a trial borrows its models, or has none")


@contextmanager
def scratch_engine(engine: Engine, *, models: bool = True, providers: bool = False) -> Iterator[Engine]:
    """Only with `providers` may it call outside models, which are paid for and sent the text."""
    with engine.store.blobs.scratch() as scratch:
        store = engine.store._replace(blobs=_Overlay(engine.store.blobs, Path(scratch)))
        trial = Engine(
            store,
            engine.model_settings if models else ModelSettings.none(),
            _no_model,
            engine.providers if providers else None,
            engine.read_secret,
        )
        if models:
            trial.models = engine.models
        yield trial
