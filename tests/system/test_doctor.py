import json

from konkyo import Client
from konkyo.contract.review import REVIEW_QUEUE, QueueQuery
from tests.audit_support import Folder
from tests.support import konkyo, server


def test_it_uses_a_server_leaves_its_queue_empty_and_fails_once_the_log_cannot_be_sealed(tmp_path):
    with server(tmp_path) as (_, http), Client(str(http.base_url)) as client:
        done = konkyo("doctor", "--url", http.base_url, "--json")
        found = {each["check"]: each["result"] for each in json.loads(done.stdout)["findings"]}
        assert found == dict.fromkeys(("question", "stream", "rule check", "job", "seal", "receipt"), "ok")
        assert (done.returncode, client.call(REVIEW_QUEUE, QueueQuery()).groups) == (0, [])
    Folder(tmp_path).run("DELETE FROM records WHERE seq = (SELECT max(seq) FROM records)")
    done = konkyo("doctor", "--data", tmp_path)
    assert (done.returncode, "failed  seal" in done.stdout) == (1, True)
