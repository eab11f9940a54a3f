import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.browser.deployment import QUESTIONS, Deployment
from tests.browser.pages import go, press, word
from tests.support import konkyo, server

SOUND = {"ok": True, "complete": True, "records": 9, "unsealed": 9, "problems": [], "gaps": []}


def audit_when(page, **responses):
    """For states that take a huge log, a restore or a long wait to reach."""
    for name, response in responses.items():
        page.route(f"**/api/v1/audit/{name}", lambda route, _, response=response: route.fulfill(json=response))
    return press(go(page, "audit"), "Verify now")


def test_an_auditor_replays_an_answer_and_proves_it_offline(visit, site, locale, tmp_path):
    trace_id = site.ask(QUESTIONS["assert"])["trace_id"]
    page = visit(f"traces/{trace_id}", key=site.new_key("audit")["key"], locale=locale)
    press(page, word(page, "replay.recorded"))
    expect(page.get_by_text(word(page, "replay.same"), exact=True)).to_be_visible()
    with page.expect_download() as saved:
        press(page, word(page, "receipt.download"))
    seal = go(page, "audit").get_by_role("region", name=word(page, "seal.title"))
    expect(seal.locator("time")).to_be_visible()
    with page.expect_download() as key:
        press(page, word(page, "seal.saveKey"))
    key.value.save_as(tmp_path / "key")
    checked = konkyo("audit", "check", saved.value.path(), "--public-key", tmp_path / "key")
    assert checked.returncode == 0, checked.stderr
    with page.expect_download() as saved:
        press(page, word(page, "export.download"))
    checked = konkyo("audit", "check", saved.value.path(), "--public-key", tmp_path / "key", "--csv", tmp_path / "csv")
    assert checked.returncode == 0, checked.stderr
    assert QUESTIONS["assert"] in (tmp_path / "csv").read_text(encoding="utf-8-sig")


def test_opening_audit_verifies_nothing(visit):
    page, sent = visit(), []
    page.on("request", lambda request: sent.append(request.url.partition("/api/v1/")[2]))
    go(page, "audit")
    assert sorted(filter(None, sent)) == ["audit/checkpoint", "audit/holds", "audit/public-key", "audit/status"]


def test_an_altered_record_fails_verification_and_its_trace_shows_no_answer(tabs, tmp_path):
    with server(tmp_path) as (_, http):
        site = Deployment(str(http.base_url))
        trace_id = site.ask("日本の首都は？")["trace_id"]
        page = tabs.open(site, "audit")
        expect(press(page, "Verify now").get_by_text("The chain is intact")).to_be_visible()
        with closing(sqlite3.connect(tmp_path / "konkyo.db", isolation_level=None)) as database:
            database.execute("DROP TRIGGER payloads_refuse_update")
            database.execute("UPDATE payloads SET body = substr(body, 2) WHERE id = ?", [trace_id])
        press(page, "Verify now")
        status = page.get_by_role("region", name="Chain status")
        expect(status).to_contain_text("Verification failed")
        expect(status).not_to_contain_text("intact")
        expect(page.get_by_role("region", name="Scheduled verification")).to_contain_text("Verification failed")
        expect(press(page, "Download the export").get_by_text("it will fail its check")).to_be_visible()
        page.reload()
        page.get_by_role("region", name="Scheduled verification").get_by_role("link", name=trace_id).click()
        expect(page.get_by_role("alert")).to_contain_text("This record has been altered")
        expect(page.get_by_role("button", name="Try again")).to_have_count(0)
        expect(go(page, "traces").locator("tbody .badge")).to_have_text(["Altered"])


def test_a_log_that_was_checked_in_part_is_not_called_intact(visit):
    page = audit_when(visit(), verify=SOUND | {"complete": False})
    expect(page.get_by_text("Only part of the log was checked")).to_be_visible()
    expect(page.get_by_text("intact")).to_have_count(0)


def test_records_lost_in_a_restore_and_an_overdue_seal_are_shown(visit):
    time = "2031-04-01T00:00:00Z"
    gap = {"shard": 0, "first": 4, "last": 6, "time": time}
    status = {"ok": False, "last_run": time, "problems": [], "stale": True, "unsealed_seconds": 1500, "full_pass": None}
    page = audit_when(visit(), verify=SOUND | {"gaps": [gap]}, status=status)
    expect(page.get_by_text("Shard 0, records 4 to 6")).to_be_visible()
    expect(page.get_by_text("waited 25 minutes")).to_be_visible()
    expect(page.get_by_text("No problems found")).to_have_count(0)
