import json

import pytest

from konkyo import Embedded
from konkyo.base.errors import BadInput, Forbidden, NotFound
from konkyo.contract.erasure import PURGE
from konkyo.contract.history import DIFF_KNOWLEDGE, KNOWLEDGE_HISTORY, PREVIEW_KNOWLEDGE, SHOW_SOURCE
from konkyo.contract.knowledge import (
    ADD_KNOWLEDGE,
    EXPORT_KNOWLEDGE,
    LIST_KNOWLEDGE,
    RETIRE_KNOWLEDGE,
    ROLL_BACK_KNOWLEDGE,
)
from tests.audiences.support import (
    EDITOR,
    HR_EDITOR,
    MEMBER,
    PARKING,
    PAY,
    PAY_QUESTION,
    STAFF,
    ask,
    do,
    is_told,
    load,
    person,
    restricted,
    upload,
)
from tests.support import konkyo

SHEET = """id,content,audience
open-1,Visitors park in the north yard.,
pay-1,"The salary band of a senior engineer is 9,000,000 yen.",HR
open-2,The canteen opens at noon.,
"""


def audiences(service):
    return {file.name: file.audiences for file in do(service, LIST_KNOWLEDGE).files}


@pytest.mark.parametrize(
    ("files", "options"),
    [({"pay.md": restricted(PAY)}, {}), ({"pay.md": PAY}, {"audience": ["ＨＲ"]}), ({"facts.csv": SHEET}, {})],
)
def test_only_the_audience_and_auditors_are_told(service, files, options):
    load(service, files, **options)
    told = [is_told(service, each) for each in (STAFF, EDITOR, MEMBER, person("ada", "ask", "audit"))]
    assert told == [False, False, True, True]


@pytest.mark.parametrize(
    "files",
    [
        {"pay.md": f"---\naccess: hr\n---\n{PAY}"},
        {"pay.md": f"---\nconfidential: true\n---\n{PAY}"},
        {"pay.csv": 'content,公開範囲\n"The salary band of a senior engineer is 9,000,000 yen.",人事\n'},
    ],
)
def test_what_looks_like_a_restriction_is_refused_until_it_is_settled(service, files):
    with pytest.raises(BadInput, match="`audience`"):
        load(service, files)
    load(service, files, audience=["everyone"])
    load(service, {name: text.replace("senior", "Senior") for name, text in files.items()})
    assert is_told(service, STAFF)


def test_a_folder_for_everyone_does_not_settle_a_later_file(service):
    load(service, {"parking.md": PARKING}, folder="/docs", audience=["everyone"])
    with pytest.raises(BadInput, match="looks like a restriction"):
        load(service, {"parking.md": PARKING, "pay.md": f"---\nvisibility: hr\n---\n{PAY}"}, folder="/docs")


def test_a_given_audience_stays_with_its_file_until_another_is_given(service):
    load(service, {"pay.md": PAY}, audience=["hr"])
    load(service, {"pay.md": f"{PAY}\nIt is reviewed yearly.\n"})
    assert not is_told(service, STAFF)
    change = load(service, {"pay.md": f"{PAY}\nIt is reviewed yearly.\n"}, audience=["everyone"])
    assert "pay.md: everyone may now read it." in change.notes
    assert is_told(service, STAFF)


def test_a_folders_audience_reaches_later_files_and_outranks_the_folder_above(service):
    load(service, {"pay.md": PAY}, folder="/docs/hr", audience=["hr"])
    files = {"hr/pay.md": PAY, "hr/new.md": "Bonuses are paid in June.", "parking.md": PARKING}
    load(service, files, folder="/docs", audience=["everyone"])
    assert audiences(service) == {"pay.md": (("hr",),), "hr/new.md": (("hr",),), "parking.md": ()}
    load(service, files, folder="/moved")
    assert not is_told(service, STAFF)


def test_restricting_a_folder_closes_what_was_opened_in_it(service):
    load(service, {"pay.md": PAY}, folder="/docs/old", audience=["everyone"])
    load(service, {"old/pay.md": PAY}, folder="/docs", audience=["hr"])
    assert not is_told(service, STAFF)


def test_a_new_audience_holds_for_follow_ups_past_days_and_earlier_versions(service):
    version = load(service, {"pay.md": PAY}, valid_from="2020-01-01").version
    load(service, {"pay.md": PAY.replace("9,000,000", "9,500,000")}, valid_from="2024-01-01")
    earlier = ask(service, STAFF, as_of="2021-01-01")
    assert "9,000,000" in earlier.generated_response
    load(service, {"pay.md": PAY.replace("9,000,000", "9,500,000")}, audience=["hr"])
    assert not is_told(service, STAFF, as_of="2021-01-01")
    assert not is_told(service, STAFF, ",000 yen", text="And for a senior one?", previous_trace_id=earlier.trace_id)
    assert is_told(service, MEMBER, as_of="2021-01-01")
    do(service, RETIRE_KNOWLEDGE, names=["pay.md"])
    assert do(service, EXPORT_KNOWLEDGE, EDITOR, version=version).entries == []
    assert do(service, EXPORT_KNOWLEDGE, HR_EDITOR, version=version).entries
    assert do(service, KNOWLEDGE_HISTORY, EDITOR).versions == []


def test_opening_a_redacted_edition_does_not_open_the_one_before(service):
    load(service, {"pay.md": restricted(PAY)}, valid_from="2020-01-01")
    load(service, {"pay.md": "# Pay\n\nAsk your manager about your salary band.\n"}, valid_from="2024-01-01")
    assert is_told(service, STAFF, "your manager", text="Whom do I ask about my salary band?")
    assert not is_told(service, STAFF, as_of="2021-01-01")
    assert "9,000,000" not in do(service, DIFF_KNOWLEDGE, EDITOR, file="pay.md").model_dump_json()


def test_an_asker_opens_the_cited_place_without_the_rows_of_others(service):
    load(service, {"facts.csv": SHEET})
    shown = {each.name: do(service, SHOW_SOURCE, each, id="open-1").passages for each in (STAFF, MEMBER)}
    assert [passage.id for passage in shown["sam"]] == ["open-1", "open-2"]
    assert [passage.id for passage in shown["hana"]] == ["open-1", "pay-1", "open-2"]
    with pytest.raises(NotFound):
        do(service, SHOW_SOURCE, STAFF, id="pay-1")
    with pytest.raises(Forbidden):
        do(service, SHOW_SOURCE, STAFF, id="open-1", version="1")


def test_an_editor_changes_nothing_outside_their_audiences(service):
    load(service, {"pay.md": restricted(PAY), "facts.csv": SHEET, "parking.md": PARKING}, folder="/docs")
    before = audiences(service)
    for files in ({"pay.md": "Mine."}, {"facts.csv": "content\nMine.\n"}, {"new.md": restricted("Mine.")}):
        with pytest.raises(Forbidden):
            service.call(PREVIEW_KNOWLEDGE, upload(files), caller=EDITOR)
    with pytest.raises(BadInput, match="for others") as clash:
        load(service, {"mine.csv": "id,content\npay.md,Mine.\n"}, EDITOR)
    assert "pay.md" not in clash.value.message
    for name, error in (("pay.md", NotFound), ("pay-1", NotFound), ("facts.csv", Forbidden)):
        with pytest.raises(error):
            do(service, RETIRE_KNOWLEDGE, EDITOR, names=[name])
    change = load(service, {"parking.md": f"{PARKING}\nIt is free.\n"}, EDITOR, folder="/docs")
    assert (change.replaced, change.retired, audiences(service)) == (["parking.md"], [], before)


def test_an_outsider_cannot_open_a_restricted_folder(service):
    load(service, {"pay.md": PAY}, folder="/docs/hr", audience=["hr"])
    with pytest.raises(Forbidden):
        load(service, {"mine.md": PARKING}, EDITOR, folder="/docs/hr", audience=["everyone"])


def test_the_command_gives_groups_and_lists_them(tmp_path):
    (tmp_path / "pay.md").write_text(PAY)
    data = ("--data", tmp_path / "data")
    added = konkyo("knowledge", "add", tmp_path / "pay.md", "--audience", "hr,legal", "--applies-to", "Tokyo", *data)
    assert "pay.md: only hr, legal may read it." in added.stdout
    [entry] = json.loads(konkyo("knowledge", "export", *data).stdout)
    assert (entry["audience"], entry["applies_to"]) == (["hr", "legal"], ["tokyo"])


def test_python_gives_groups_and_only_validates_when_asked_to(tmp_path):
    (file := tmp_path / "pay.md").write_text(PAY)
    with Embedded(tmp_path / "data", models="none") as engine:
        assert not engine.add_knowledge(file, validate_only=True).published
        assert "9,000,000" not in engine.ask(PAY_QUESTION).generated_response
        assert "pay.md: only hr may read it." in engine.add_knowledge(file, audience=["hr"]).notes


def test_a_rollback_keeps_the_audience_of_a_row_that_was_reworded_since(service, calendar):
    sheet = "content,audience\nVisitors park in the yard.,\nThe salary band of a senior engineer is {} yen.,{}\n"
    calendar("2031-01-10")
    load(service, {"facts.csv": sheet.format(9000000, "")})
    calendar("2031-01-12")
    load(service, {"facts.csv": sheet.format(9500000, "hr")})
    calendar("2031-01-14")
    do(service, ROLL_BACK_KNOWLEDGE, version="1")
    assert (is_told(service, STAFF, "9000000"), is_told(service, MEMBER, "9000000")) == (False, True)


def test_a_file_that_a_rollback_gives_its_former_name_keeps_its_audience(service):
    load(service, {"pay.md": PAY})
    revision = {"name": "pay v2.md", "data": f"{PAY}\nIt is reviewed yearly.".encode(), "replaces": "pay.md"}
    do(service, ADD_KNOWLEDGE, files=[revision], audience=["hr"])
    do(service, ROLL_BACK_KNOWLEDGE, version="1")
    load(service, {"pay.md": f"{PAY}\nIt is reviewed in April."})
    assert (is_told(service, STAFF), is_told(service, MEMBER)) == (False, True)


def test_a_sync_that_restricts_a_folder_undoes_no_rollback_or_purge(service):
    files = {"pay.md": PAY.replace("9,000,000", "1"), "parking.md": PARKING}
    load(service, files | {"pay.md": PAY}, folder="/docs", restore=False)
    load(service, files, folder="/docs", restore=False)
    do(service, ROLL_BACK_KNOWLEDGE, version="1")
    do(service, PURGE, name="parking.md")
    load(service, files, folder="/docs", restore=False, audience=["hr"])
    assert [each.name for each in do(service, LIST_KNOWLEDGE).files] == ["pay.md"]
    assert (is_told(service, STAFF), is_told(service, MEMBER)) == (False, True)


@pytest.mark.parametrize("at_once", [True, False])
def test_restricting_a_folder_shuts_the_past_of_a_file_that_has_left_it(service, calendar, at_once):
    calendar("2031-01-10")
    load(service, {"pay.md": PAY, "parking.md": PARKING}, folder="/docs")
    calendar("2031-01-12")
    if not at_once:
        load(service, {"parking.md": PARKING}, folder="/docs")
    load(service, {"parking.md": PARKING}, folder="/docs", audience=["hr"])
    assert [is_told(service, each, as_of="2031-01-11") for each in (STAFF, MEMBER)] == [False, True]
    do(service, ROLL_BACK_KNOWLEDGE, names=["pay.md"])
    assert [is_told(service, each) for each in (STAFF, MEMBER)] == [False, True]
