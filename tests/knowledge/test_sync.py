"""Following a git repository, and an S3 prefix through the real SDK and a stand-in on loopback."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest

from konkyo.base.errors import BadInput, Conflict, Unavailable
from konkyo.contract.history import KNOWLEDGE_HISTORY
from konkyo.contract.knowledge import ADD_KNOWLEDGE, RETIRE_KNOWLEDGE
from konkyo.sdk.sync import fetch
from tests.knowledge.test_library import contents, write
from tests.support import call, konkyo, server

FILES = {"a.md": "Gates open at six.", "sub/b.md": "Dogs stay outside.", "規程.md": "日当は2000円とする。"}


def sync(service, source, folder="", **options):
    return service.call(ADD_KNOWLEDGE, fetch(str(source), folder=folder)[0].model_copy(update=options))


def commit(repository):
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Change"], ["rev-parse", "HEAD"]):
        said = subprocess.run([*git, *command], capture_output=True, text=True, check=True).stdout
    return said.strip()


@pytest.fixture
def repository(tmp_path):
    for name, text in FILES.items():
        write(tmp_path / "repo/docs" / name, text)
    (tmp_path / "repo/docs/link.md").symlink_to(write(tmp_path / "outside.md", "Not in the repository."))
    write(tmp_path / "repo/README.md", "Not in the folder.")
    return tmp_path / "repo"


def test_a_sync_records_its_commit_and_undoes_nothing(service, repository):
    first = commit(repository)
    assert sync(service, repository, "docs").source.commit == first
    assert contents(service) == sorted(FILES.values())
    call(service, RETIRE_KNOWLEDGE, names=["a.md"])
    assert not sync(service, repository, "docs").published
    (repository / "docs/sub/b.md").unlink()
    second = commit(repository)
    assert sync(service, repository, "docs").retired == ["sub/b.md"]
    assert [each.source and each.source.commit for each in call(service, KNOWLEDGE_HISTORY).versions] == [
        second,
        None,
        first,
    ]


def test_a_source_that_is_unreachable_or_has_lost_most_files_retires_nothing(service, repository):
    commit(repository)
    sync(service, repository, "docs")
    for name in ("a.md", "sub/b.md"):
        (repository / "docs" / name).unlink()
    commit(repository)
    with pytest.raises(Conflict, match="2 of the 3 files"):
        sync(service, repository, "docs")
    with pytest.raises(BadInput, match="no folder"):
        sync(service, repository, "moved")
    with pytest.raises(Unavailable, match="nothing was changed"):
        sync(service, repository / "nowhere")
    assert len(contents(service)) == 3
    assert len(sync(service, repository, "docs", allow_loss=True).retired) == 2


def test_the_command_syncs_to_a_server(repository, tmp_path):
    head = commit(repository)
    with server(tmp_path / "served") as (_, http):
        done = konkyo("knowledge", "sync", repository, "--folder", "docs", "--url", http.base_url, "--json")
        assert json.loads(done.stdout)["source"]["commit"] == head
        assert [each["name"] for each in http.get("/api/v1/knowledge").json()["files"]] == sorted(FILES)


@pytest.fixture
def bucket(monkeypatch):
    objects = {f"docs/{name}": text for name, text in FILES.items()} | {
        "docs/": "",
        "docs/.x.md": "x",
        "docs/x.exe": "x",
    }

    class S3(BaseHTTPRequestHandler):
        def do_GET(self):
            key = unquote(urlsplit(self.path).path).partition("/handbook")[2].lstrip("/")
            listing = "".join(f"<Contents><Key>{name}</Key><Size>9</Size></Contents>" for name in objects)
            text = objects[key] if key else f"<ListBucketResult>{listing}</ListBucketResult>"
            body = (text or "<Error><Code>AccessDenied</Code></Error>").encode()
            self.send_response(200 if text else 403)
            for name, value in {
                "Content-Length": len(body),
                "ETag": '"e"',
                "x-amz-version-id": f"v{len(body)}",
            }.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), S3) as stand_in:
        threading.Thread(target=stand_in.serve_forever, daemon=True).start()
        settings = {"ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test", "EC2_METADATA_DISABLED": "true"}
        for name, value in (settings | {"ENDPOINT_URL": f"http://127.0.0.1:{stand_in.server_port}"}).items():
            monkeypatch.setenv(f"AWS_{name}", value)
        yield objects
        stand_in.shutdown()


def test_a_sync_from_s3_records_object_versions_and_stops_at_one_that_cannot_be_read(service, bucket):
    assert fetch("s3://handbook/docs")[1] == ["x.exe"]
    assert sync(service, "s3://handbook/docs/").source.objects == {"a.md": "v18", "sub/b.md": "v18", "規程.md": "v28"}
    bucket["docs/a.md"] = None
    with pytest.raises(Unavailable, match="AccessDenied"):
        sync(service, "s3://handbook/docs")
    assert contents(service) == sorted(FILES.values())
