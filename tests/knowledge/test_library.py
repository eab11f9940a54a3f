from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from konkyo.audit.verify import verify
from konkyo.base.errors import BadInput, KonkyoError, NotFound
from konkyo.contract.history import PREVIEW_KNOWLEDGE
from konkyo.contract.knowledge import (
    ADD_KNOWLEDGE,
    EXPORT_KNOWLEDGE,
    RETIRE_KNOWLEDGE,
    ExportQuery,
    File,
    Retirement,
    Upload,
)
from konkyo.ingest.uploads import collect
from konkyo.sdk.demo import load_demo
from tests.support import add


def contents(service, version=None):
    return sorted(entry.content for entry in service.call(EXPORT_KNOWLEDGE, ExportQuery(version=version)).entries)


def load(service, *paths, **options):
    return service.call(ADD_KNOWLEDGE, collect(paths)[0].model_copy(update=options))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_loading_the_same_files_again_changes_nothing(service):
    first = add(service, {"a.md": "Gates open at six."})
    again = add(service, {"a.md": "Gates open at six."})
    assert (first.published, again.published, again.version) == (True, False, first.version)
    assert verify(service.engine.store).records == 1


def test_a_revision_replaces_its_file_and_the_old_version_stays_readable(service):
    first = add(service, {"a.md": "Gates open at six.", "b.md": "Dogs stay outside."})
    assert add(service, {"a.md": "Gates open at seven."}).replaced == ["a.md"]
    assert contents(service) == ["Dogs stay outside.", "Gates open at seven."]
    assert contents(service, first.version) == ["Dogs stay outside.", "Gates open at six."]


def test_a_failed_or_trial_load_changes_nothing(service):
    add(service, {"a.csv": "id,content\n1,one\n"})
    assert service.call(PREVIEW_KNOWLEDGE, Upload(files=[File(name="b.md", data=b"two")])).added == ["b.md"]
    with pytest.raises(BadInput, match=r"id 1 is used more than once: a\.csv row 2, c\.csv row 3"):
        add(service, {"b.md": "two", "c.csv": "id,content\n2,two\n1,uno\n"})
    assert contents(service) == ["one"]


def test_a_file_that_left_its_folder_stops_answering(service, tmp_path):
    write(tmp_path / "docs/a.md", "one")
    gone = write(tmp_path / "docs/sub/b.md", "two")
    load(service, tmp_path / "docs", write(tmp_path / "docs-other.md", "three"))
    gone.unlink()
    assert load(service, tmp_path / "docs").retired == ["sub/b.md"]
    assert contents(service) == ["one", "three"]


def test_a_file_is_the_same_file_alone_or_in_its_folder(service, tmp_path):
    file = write(tmp_path / "docs/sub/a.md", "one")
    load(service, tmp_path / "docs")
    assert load(service, write(file, "two")).replaced == ["sub/a.md"]


def test_unrelated_namesakes_are_both_kept_and_a_moved_revision_is_not(service, tmp_path):
    load(service, write(tmp_path / "hr/README.md", "# People\n\nAsk HR."))
    assert load(service, write(tmp_path / "it/README.md", "# Machines\n\nAsk IT.")).added == ["it/README.md"]
    assert load(service, write(tmp_path / "new/README.md", "# People\n\nAsk payroll.")).replaced == ["README.md"]


def test_a_retired_entry_survives_a_restart_and_returns_when_added_on_purpose(service, tmp_path):
    file = write(tmp_path / "a.csv", "id,content\n1,one\n2,two\n")
    load(service, file)
    service.call(RETIRE_KNOWLEDGE, Retirement(names=["1"]))
    load(service, file, restore=False)
    assert contents(service) == ["two"]
    load(service, file)
    assert contents(service) == ["one", "two"]
    with pytest.raises(NotFound):
        service.call(RETIRE_KNOWLEDGE, Retirement(names=["3"]))


def test_namesakes_that_share_only_a_template_are_both_kept(service, tmp_path):
    form = "# Policy\n\n## Purpose\n\n{}\n\n## Scope\n\n{}\n"
    leave = form.format("Staff rest for twenty days a year, at full pay.", "Everyone on a permanent contract.")
    cards = form.format("Company cards are for travel and client meals.", "Managers who hold a budget of their own.")
    load(service, write(tmp_path / "hr/policy.md", leave))
    change = load(service, write(tmp_path / "finance/policy.md", cards))
    assert (change.added, change.replaced) == (["finance/policy.md"], [])
    assert "policy.md is kept" in change.notes[0]
    assert load(service, write(tmp_path / "new/policy.md", leave.replace("twenty", "thirty"))).replaced == ["policy.md"]


@pytest.mark.parametrize(
    ("first", "second", "revises"),
    [
        ("tokyo", "osaka", False),
        ("plant1", "plant2", False),
        ("101", "102", False),
        ("tokyo/2024", "osaka/2025", False),
        ("docs", "docs/osaka", False),
        ("docs/osaka", "docs", False),
        ("2025/osaka", ".", False),
        ("boston", "new-york", False),
        ("東京", "新宿", False),
        ("v1", "v2", True),
        ("old", ".", True),
        ("rules_v1.0", "rules_v1.1", True),
        ("tokyo/2024-04", "tokyo/2025-04", True),
        ("規程", "規程_改訂版", True),
        ("2024年度", "令和7年度", True),
        ("旧", "新", True),
    ],
)
def test_a_near_copy_in_another_folder_is_a_revision_only_if_the_folders_say_so(
    service, tmp_path, first, second, revises
):
    hours = "# Opening hours\n\nThe office opens at {}:00 and closes at 18:00.\n\nVisitors sign in at the desk."
    load(service, write(tmp_path / first / "hours.md", hours.format(8)))
    change = load(service, write(tmp_path / second / "hours.md", hours.format(9)))
    assert contents(service) == [hours.format(8)] * (not revises) + [hours.format(9)]
    assert any("is kept as another" in note for note in change.notes) != revises


def test_a_file_that_left_a_moved_folder_stops_answering(service, tmp_path):
    write(tmp_path / "old/a.md", "one")
    write(tmp_path / "old/b.md", "two")
    first = load(service, tmp_path / "old")
    moved = (tmp_path / "old").rename(tmp_path / "new")
    assert load(service, moved).version == first.version
    (moved / "b.md").unlink()
    assert load(service, moved).retired == ["b.md"]


def test_a_link_to_a_new_release_replaces_the_old_one(service, tmp_path):
    write(tmp_path / "1/a.md", "one")
    write(tmp_path / "1/b.md", "two")
    write(tmp_path / "2/a.md", "three")
    for release in "12":
        (link := tmp_path / "current").unlink(missing_ok=True)
        link.symlink_to(tmp_path / release)
        load(service, link)
    assert contents(service) == ["three"]


def test_a_restart_does_not_undo_a_revision_from_another_place(service, tmp_path):
    file = write(tmp_path / "docs/a.md", "# Gates\n\nThey open at six.")
    load(service, file.parent, restore=False)
    add(service, {"a.md": "# Gates\n\nThey open at seven."})
    assert "a later revision" in load(service, file.parent, restore=False).notes[0]
    assert contents(service) == ["# Gates\n\nThey open at seven."]
    load(service, write(file, "# Gates\n\nThey open at eight.").parent, restore=False)
    assert contents(service) == ["# Gates\n\nThey open at eight."]


def test_a_restart_does_not_bring_back_a_retired_file_that_had_dates(service, tmp_path):
    load(service, file := write(tmp_path / "a.md", "one"), valid_from=date(2025, 4, 1))
    service.call(RETIRE_KNOWLEDGE, Retirement(names=["a.md"]))
    load(service, file, restore=False)
    assert contents(service) == []


def test_giving_a_file_a_last_day_keeps_its_first_day_and_earlier_revisions(service, tmp_path):
    load(service, file := write(tmp_path / "a.md", "one"), valid_from=date(2024, 4, 1))
    load(service, write(file, "two"), valid_from=date(2025, 4, 1))
    load(service, file, valid_until=date(2026, 3, 31))
    entries = service.call(EXPORT_KNOWLEDGE, ExportQuery()).entries
    assert [(entry.content, entry.valid_from, entry.valid_until) for entry in entries] == [
        ("one", date(2024, 4, 1), date(2025, 3, 31)),
        ("two", date(2025, 4, 1), date(2026, 3, 31)),
    ]


def test_a_number_is_not_taken_for_a_day():
    with pytest.raises(BadInput, match="valid_until: write the date"):
        ADD_KNOWLEDGE.parse({"files": [{"name": "a.md", "data": "b25l"}], "valid_until": 0})


def test_a_file_name_in_another_encoding_is_explained(tmp_path):
    try:
        write(tmp_path / "\udc8bK\udc92\udcf6.md", "one")
    except OSError:
        pytest.skip("This file system takes only UTF-8 names.")
    with pytest.raises(BadInput, match="not in UTF-8"):
        collect([tmp_path])


def test_the_demo_never_mixes_with_own_knowledge(service):
    assert load_demo(service.engine)
    assert "removes the demo" in add(service, {"a.md": "mine"}).summary()
    assert not load_demo(service.engine)
    assert contents(service) == ["mine"]


def test_editors_at_once_lose_nothing(service):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: add(service, {f"{n}.md": f"text {n}"}), range(4)))
    assert contents(service) == [f"text {n}" for n in range(4)]


def test_only_recent_versions_keep_an_index(service):
    versions = [add(service, {"a.md": f"text {n}"}).version for n in range(5)]
    assert service.engine.store.blobs.names("indexes") == sorted(versions[2:])
    assert len(service.engine.indexes.open(versions[0])) == 1


def test_an_altered_version_is_not_read(service, tmp_path):
    add(service, {"a.md": "Gates open at six."})
    for path in (tmp_path / "data/blobs/knowledge").iterdir():
        path.write_bytes(path.read_bytes().replace(b"six", b"ten"))
    with pytest.raises(KonkyoError, match="altered"):
        contents(service)
