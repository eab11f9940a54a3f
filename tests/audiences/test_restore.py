from contextlib import contextmanager

import pytest

from konkyo.base.errors import Conflict
from konkyo.contract.erasure import ERASE, PURGE
from konkyo.contract.holds import ADD_HOLD, LIST_HOLDS, RELEASE_HOLD
from konkyo.contract.knowledge import EXPORT_KNOWLEDGE
from konkyo.contract.rules import LOAD_RULES, SEARCH_RULES
from konkyo.pipeline.config import Config
from konkyo.sdk.backups import back_up, restore
from konkyo.sdk.embedded import open_service
from tests.audiences.support import EDITOR, MEMBER, PARKING, PAY, STAFF, ask, do, is_told, load

NO_MODELS = Config.checked({"models": "none"})
PASSPHRASE = "correct horse battery"


@pytest.fixture
def backed_up(tmp_path):
    """Backs up, and gives what restores that backup with only the old store's seals to go by."""

    @contextmanager
    def restored():
        (old := tmp_path / "old").mkdir()
        (old / "seals").symlink_to(tmp_path / "data" / "seals")
        assert restore(
            tmp_path / "backup.zip", tmp_path / "new", NO_MODELS, lambda: PASSPHRASE, old, False
        ).verification.ok
        with open_service(tmp_path / "new", NO_MODELS) as service:
            yield service

    def make():
        back_up(tmp_path / "data", tmp_path / "backup.zip", lambda: PASSPHRASE)
        return restored

    return make


def test_a_restore_keeps_later_holds_releases_and_waiting_purges(service, backed_up):
    load(service, {"pay.md": PAY})
    held, erased = ask(service, STAFF).trace_id, ask(service, MEMBER).trace_id
    do(service, ADD_HOLD, name="old case", caller=MEMBER.name)
    restored = backed_up()
    do(service, RELEASE_HOLD, name="old case")
    do(service, ERASE, trace_ids=[erased])
    do(service, ADD_HOLD, name="new case")
    do(service, PURGE, name="pay.md")
    with restored() as new:
        assert do(new, LIST_HOLDS) == do(service, LIST_HOLDS)
        assert not is_told(new, STAFF)
        with pytest.raises(Conflict, match="new case"):
            do(new, ERASE, trace_ids=[held])
        assert do(new, ERASE, caller=MEMBER.name, dry_run=True).held == 0
        assert do(new, RELEASE_HOLD, name="new case").purges == 1


def test_a_restore_keeps_later_audiences_of_files_folders_rows_and_rules(service, backed_up):
    sheet = "id,content,audience\nopen,The canteen opens at noon.,\nshut,The bonus is 5 months of pay.,{}\n"
    rule = {"id": "R-1", "statement": "Nobody is told of the merger."}
    load(service, {"pay.md": PAY, "parking.md": PARKING, "facts.csv": sheet.format("")})
    do(service, LOAD_RULES, rules=[rule])
    restored = backed_up()
    load(service, {"pay.md": PAY}, audience=["hr"])
    load(service, {"facts.csv": sheet.format("hr")})
    load(service, {"plan.md": "The plant closes in May."}, folder="/board", audience=["board"])
    do(service, LOAD_RULES, rules=[rule | {"audience": ["board"]}])
    with restored() as new:
        assert [is_told(new, each) for each in (STAFF, MEMBER)] == [False, True]
        load(new, {"pay.md": f"{PAY}\nIt is reviewed yearly.\n"})
        load(new, {"other.md": "The plant closes in June."}, folder="/board")
        assert [entry.id for entry in do(new, EXPORT_KNOWLEDGE, EDITOR).entries] == ["open", "parking.md"]
        assert do(new, SEARCH_RULES, STAFF).rules == []
