"""Download each pinned model and convert it, once."""

import os
import shutil
import sys
from pathlib import Path

from konkyo.base.errors import Unavailable
from konkyo.models.folder import appearing
from konkyo.models.settings import TUNINGS, Checkpoint, ModelSettings


def cache_folder() -> Path:
    return Path(os.environ.get("KONKYO_CACHE") or Path.home() / ".cache" / "konkyo")


def prepare(settings: ModelSettings) -> Path:
    """The folder that holds one prepared sub-folder for each of `settings.names()`."""
    root = cache_folder() / "models"
    for checkpoint in settings.checkpoints().values():
        if not (root / checkpoint.name).is_dir():
            _prepare_one(checkpoint, root / checkpoint.name)
    return root


def _prepare_one(checkpoint: Checkpoint, target: Path) -> None:
    from huggingface_hub import hf_hub_download

    from konkyo.models.convert import convert

    print(f"Preparing {checkpoint.repo} (first use only)", file=sys.stderr, flush=True)
    try:
        with appearing(target) as folder:
            # The download is four times the size of the result, so it is not kept.
            download = folder / "download"
            origins = {"tokenizer.json": checkpoint.tokenizer or checkpoint}
            for name, origin in (origins | dict.fromkeys(("config.json", "model.safetensors"), checkpoint)).items():
                hf_hub_download(origin.repo, name, revision=origin.revision, local_dir=download)
            convert(download, folder, TUNINGS / f"{checkpoint.tuning}.safetensors" if checkpoint.tuning else None)
            shutil.rmtree(download)
    except Exception as error:  # The hub client's failures share no base class.
        cause = str(error).strip().partition("\n")[0]
        raise Unavailable(
            f"The model {checkpoint.repo} could not be downloaded and prepared in {target.parent}: {cause}\n"
            "Try again, or pass --models none to search by keywords alone, which needs no download."
        ) from error
