import json
from contextlib import nullcontext

import pytest

from konkyo.cli.target import data_folder
from tests.support import konkyo, server

TABLE = "\ufeffid,content,source_uri\n\n007,The gates open at 6:00.,site/1\n,,\ndogs,Dogs must stay outside.,site/2\n"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "site.csv").write_text(TABLE, encoding="utf-8")
    return tmp_path / "site.csv"


@pytest.fixture(params=["--data", "--url"])
def target(request, tmp_path):
    with server(tmp_path / "data") if request.param == "--url" else nullcontext() as running:
        yield request.param, running[1].base_url if running else tmp_path / "data"


def test_add_ask_export_retire_and_verify(target, table):
    assert "Added: site.csv" in konkyo("knowledge", "add", table, *target).stdout
    answer = json.loads(konkyo("ask", "When do the gates open?", "--json", *target).stdout)
    assert (answer["evidence"][0]["id"], answer["evidence"][0]["source_uri"]) == ("007", "site/1")
    assert answer["trace_id"] in konkyo("traces", "gates", "--models", "none", *target).stdout
    assert konkyo("knowledge", "retire", "dogs", *target).returncode == 0
    assert [entry["id"] for entry in json.loads(konkyo("knowledge", "export", *target).stdout)] == ["007"]
    assert "site.csv" in konkyo("knowledge", "list", *target).stdout
    assert konkyo("audit", "verify", *target).returncode == 0


def test_duplicate_ids_are_bad_input_named_with_their_rows(target, table):
    table.write_text("id,content\na,one\nb,two\na,three\n")
    result = konkyo("knowledge", "add", table, "--validate-only", *target)
    assert result.returncode == 2
    assert all(word in result.stderr for word in ("site.csv", "2", "4"))


def test_validate_only_creates_no_store(tmp_path, table):
    assert konkyo("knowledge", "add", table, "--validate-only", "--data", tmp_path / "data").returncode == 0
    assert not (tmp_path / "data").exists()


def test_a_mistyped_folder_does_not_verify_as_an_empty_log(tmp_path):
    result = konkyo("audit", "verify", "--data", tmp_path / "typo")
    assert (result.returncode, "no store" in result.stderr) == (2, True)


def test_an_export_loads_into_another_store(tmp_path, table):
    konkyo("knowledge", "add", table, "--data", tmp_path / "one")
    exported = konkyo("knowledge", "export", "--data", tmp_path / "one").stdout
    (tmp_path / "all.json").write_text(exported, encoding="utf-8")
    konkyo("knowledge", "add", tmp_path / "all.json", "--data", tmp_path / "two")
    copied = konkyo("knowledge", "export", "--data", tmp_path / "two").stdout
    first, second = (
        [(e["id"], e["content"], e["source_uri"]) for e in json.loads(text)] for text in (exported, copied)
    )
    assert first == second


def test_taboo_rules_from_the_config_stay_in_force_without_it(tmp_path, table):
    config = tmp_path / "konkyo.yaml"
    config.write_text("taboo:\n  rules:\n    - {id: site-security, phrases: [gates]}\n")
    konkyo("knowledge", "add", table, "--config", config, "--data", tmp_path / "data")
    said = konkyo("ask", "When do the gates open?", "--data", tmp_path / "data").stdout
    assert said.startswith("REFUSE")
    assert "site-security" in said


def test_a_mistake_in_the_config_is_named(tmp_path):
    (tmp_path / "konkyo.yaml").write_text("tabu: {}\n")
    result = konkyo("serve", "--config", tmp_path / "konkyo.yaml", "--data", tmp_path / "data")
    assert (result.returncode, "konkyo.yaml: tabu" in result.stderr) == (2, True)


def test_a_config_that_a_server_would_ignore_is_refused(tmp_path):
    with server(tmp_path / "data") as (_, http):
        result = konkyo("ask", "gates?", "--url", http.base_url, "--config", tmp_path / "konkyo.yaml")
    assert (result.returncode, "policy set" in result.stderr) == (2, True)


def test_an_empty_variable_does_not_make_the_working_folder_a_store(monkeypatch):
    monkeypatch.setenv("KONKYO_DATA", "")
    assert data_folder(None).name == ".konkyo"


def test_a_slip_in_a_path_or_an_option_is_named(table, tmp_path):
    assert "is a file. A store is a folder" in konkyo("knowledge", "add", table, "--data", table).stderr
    assert "only one of --json, --csv" in konkyo("evaluate", table, "--json", "--csv").stderr
    (tmp_path / "moved.md").symlink_to(tmp_path / "nowhere.md")
    assert "moved.md: it is a link" in konkyo("knowledge", "add", tmp_path, "--data", tmp_path / ".data").stderr
