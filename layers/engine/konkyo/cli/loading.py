"""Sending files to the knowledge."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from konkyo.base.errors import BadInput
from konkyo.cli.output import progress_bar, warn

if TYPE_CHECKING:
    from konkyo.contract.knowledge import Change, Upload
    from konkyo.contract.operation import Backend


def warn_skipped(files: Iterable[object]) -> None:
    for file in files:
        warn(f"Not loaded, as this kind of file is not read: {file}")


def upload_of(paths: list[Path], replaces: str | None = None, **options: object) -> "Upload":
    from konkyo.contract.knowledge import Upload
    from konkyo.ingest.uploads import collect

    upload, skipped = collect(paths)
    warn_skipped(skipped)
    if replaces:
        if len(upload.files) > 1 or upload.folders:
            raise BadInput("--replace takes one file, which becomes the revision of the one that it names.")
        options["files"] = [dict(upload.files[0]) | {"replaces": replaces}]
    return Upload.checked(dict(upload) | options)


def load(konkyo: "Backend", paths: list[Path], **options: Any) -> "Change":
    """`options` are fields of Upload."""
    from konkyo.contract.knowledge import ADD_KNOWLEDGE

    upload = upload_of(paths, **options)
    with progress_bar() as progress:
        return konkyo.call(ADD_KNOWLEDGE, upload, progress=progress)
