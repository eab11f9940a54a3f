"""Files and folders on this machine, as an upload."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from konkyo.base.errors import BadInput, TooLarge
from konkyo.contract.knowledge import MAX_UPLOAD_BYTES, File, Upload
from konkyo.ingest.readers import SUFFIXES
from konkyo.ingest.tables.limits import check_size

MAX_LOAD_BYTES = MAX_UPLOAD_BYTES * 3 // 4 - 2**20
"""What still fits a request once it is in base64."""
HIDDEN = (".", "~$")


def collect(paths: Iterable[Path]) -> tuple[Upload, list[Path]]:
    """The upload, and the files in its folders that are of no kind that can be read."""
    found: dict[Path, str] = {}
    folders, skipped = [], []
    for path in map(_absolute, paths):
        if path.is_file():
            found.setdefault(path, path.name)
        elif path.is_dir():
            folders.append(path.as_posix())
            for file in visible_files(path):
                if file.suffix.lower() in SUFFIXES:
                    if not file.exists():
                        raise BadInput(f"{file}: it is a link to a file that is not there. Mend it or remove it.")
                    found.setdefault(file, file.relative_to(path).as_posix())
                else:
                    skipped.append(file)
        else:
            raise BadInput(f"{path}: there is no such file or folder.")
    check_sizes(", ".join(folders), [(name, path.stat().st_size) for path, name in found.items()])
    return Upload(files=[_file(path, name) for path, name in found.items()], folders=folders), skipped


def check_sizes(place: str, sizes: Sequence[tuple[str, int]]) -> None:
    """Before any of the files is read."""
    if not sizes:
        raise BadInput(f"{place}: no file to load. These kinds are read: {', '.join(sorted(SUFFIXES))}.")
    for name, size in sizes:
        check_size(name, size)
    if sum(size for _, size in sizes) > MAX_LOAD_BYTES:
        raise TooLarge(f"One load takes at most {MAX_LOAD_BYTES // 2**20} MiB of files. Load them in parts.")


def _absolute(path: Path) -> Path:
    """A link is not resolved: pointed at a new release, it is still the same file or folder."""
    up = max((at + 1 for at, part in enumerate(path.parts) if part == ".."), default=0)
    return Path(*path.parts[:up]).resolve().joinpath(*path.parts[up:])


def _file(path: Path, name: str) -> File:
    if (shown := path.as_posix().encode(errors="replace").decode()) != path.as_posix():
        raise BadInput(f"{shown}: this name is not in UTF-8, as when a ZIP file from Windows is unpacked. Rename it.")
    return File.checked({"name": name, "data": path.read_bytes(), "path": path.as_posix()}, name)


def visible_files(folder: Path) -> Iterator[Path]:
    """Hidden files, and the lock files that Office leaves beside an open document, are not documents."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(HIDDEN):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from visible_files(path)
        else:
            yield path
