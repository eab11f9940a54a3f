"""The files of a git repository or an S3 prefix, as an upload that records where they were taken from."""

import os
import re
import subprocess
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from konkyo.base.errors import BadInput, Unavailable
from konkyo.contract.knowledge import File, Provenance, Upload
from konkyo.ingest.readers import SUFFIXES
from konkyo.ingest.uploads import HIDDEN, check_sizes, collect

GIT_SECONDS = 600
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")

Fetched = tuple[Upload, list[str]]
"""With the files that are of no kind that can be read."""


def fetch(source: str, ref: str = "HEAD", folder: str = "") -> Fetched:
    """It raises if the source cannot be read whole, so that nothing is retired for being out of reach."""
    if ".." in PurePosixPath(folder).parts:
        raise BadInput(f"{folder}: give a folder within the source.")
    if source.startswith("s3://"):
        bucket, _, prefix = f"{source.removeprefix('s3://').rstrip('/')}/{folder.strip('/')}".partition("/")
        return _from_s3(bucket, f"{prefix.strip('/')}/".lstrip("/"))
    return _from_git(str(Path(source).resolve()) if Path(source).is_dir() else source, ref, folder.strip("/"))


def _from_git(remote: str, ref: str, folder: str) -> Fetched:
    uri = _CREDENTIALS.sub("", remote)
    with TemporaryDirectory() as checkout:

        def git(*arguments: str) -> str:
            command = ["git", "-c", "core.autocrlf=false", "-c", "core.symlinks=false", *arguments]
            # Run from a hook, these would point at the repository that called it.
            environment = {
                k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
            }
            try:
                done = subprocess.run(
                    command,
                    cwd=checkout,
                    env=environment | {"GIT_TERMINAL_PROMPT": "0"},
                    capture_output=True,
                    timeout=GIT_SECONDS,
                    check=False,
                )
            except subprocess.TimeoutExpired:
                raise Unavailable(f"{uri} did not answer in time, so nothing was changed.") from None
            if done.returncode:
                said = _CREDENTIALS.sub("", done.stderr.decode(errors="replace").strip().partition("\n")[0])
                raise Unavailable(f"{uri} could not be fetched, so nothing was changed. {said}")
            return os.fsdecode(done.stdout)

        git("init", "--quiet")
        git("fetch", "--quiet", "--depth=1", "--", remote, ref)
        git("checkout", "--quiet", "FETCH_HEAD")
        # A link could name any file on this machine.
        links = [
            each.partition("\t")[2]
            for each in git("ls-files", "--stage", "-z").split("\0")
            if each.startswith("120000")
        ]
        for link in links:
            Path(checkout, link).unlink()
        if not (root := Path(checkout, folder)).is_dir():
            raise BadInput(f"{uri} has no folder {folder} at {ref}, so nothing was changed.")
        upload, skipped = collect([root])
        origin = Provenance(uri=uri, commit=git("rev-parse", "HEAD").strip())
        place = f"{uri.rpartition('://')[2].rstrip('/').removesuffix('.git')}/{folder}"
        files = {file.name: file.data for file in upload.files}
        return _upload("git", place, files, origin), [*(path.relative_to(root).as_posix() for path in skipped), *links]


def _from_s3(bucket: str, prefix: str) -> Fetched:
    from konkyo.storage.aws.clients import PATIENT, Clients, in_parallel, translated

    def read(name: str) -> tuple[bytes, str]:
        found = s3.get_object(Bucket=bucket, Key=prefix + name)
        version = found.get("VersionId", "null")
        return found["Body"].read(), found["ETag"].strip('"') if version == "null" else version

    with translated():
        s3: Any = Clients(default=PATIENT)("s3")
        pages = s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix)
        listed = {each["Key"].removeprefix(prefix): each["Size"] for page in pages for each in page.get("Contents", ())}
        visible = [
            name
            for name in listed
            if name[-1:] not in "/" and not any(part.startswith(HIDDEN) for part in name.split("/"))
        ]
        sizes = {name: listed[name] for name in visible if PurePosixPath(name).suffix.lower() in SUFFIXES}
        check_sizes(f"s3://{bucket}/{prefix}", list(sizes.items()))
        objects = dict(zip(sizes, in_parallel(read, sizes), strict=True))
    origin = Provenance(
        uri=f"s3://{bucket}/{prefix}", objects={name: version for name, (_, version) in objects.items()}
    )
    files = {name: data for name, (data, _) in objects.items()}
    return _upload("s3", f"{bucket}/{prefix}", files, origin), [name for name in visible if name not in sizes]


def _upload(kind: str, place: str, files: dict[str, bytes], origin: Provenance) -> Upload:
    """The paths are the same on every machine. An unchanged file undoes no retirement or rollback."""
    root = f"/{kind}:/{place.strip('/')}"
    sent = [File.checked({"name": name, "data": data, "path": f"{root}/{name}"}, name) for name, data in files.items()]
    return Upload(files=sent, folders=[root], source=origin, restore=False)
