"""The life of a document: dated revisions, previews, history, differences and sources."""

import pytest

from konkyo.base.errors import BadInput, Conflict, NotFound
from konkyo.contract.asking import ASK
from konkyo.contract.history import DIFF_KNOWLEDGE, KNOWLEDGE_HISTORY, PREVIEW_KNOWLEDGE, SHOW_SOURCE
from konkyo.contract.knowledge import EXPORT_KNOWLEDGE, RETIRE_KNOWLEDGE
from konkyo.knowledge import cutting, index_writing, intake
from tests.support import add, call


def fee(amount, day=None):
    return f"---\nvalid_from: {day}\n---\n" * bool(day) + f"The parking fee is {amount} dollars a day."


def spans(service):
    entries = call(service, EXPORT_KNOWLEDGE).entries
    return [(entry.id, str(entry.valid_from), str(entry.valid_until)) for entry in entries]


def quoted(service, day):
    return [item.content for item in call(service, ASK, text="How much is the parking fee?", as_of=day).evidence]


def test_a_dated_revision_leaves_the_old_text_to_answer_for_earlier_days(service):
    add(service, {"a.md": fee(4, "2024-04-01")})
    change = add(service, {"a.md": fee(6, "2025-04-01")})
    assert change.notes == ["a.md: earlier text is kept, and answers for days up to 2025-03-31."]
    assert [quoted(service, day) for day in ("2024-03-31", "2025-03-31", "2025-04-01", None)] == [
        [],
        [fee(4)],
        [fee(6)],
        [fee(6)],
    ]
    assert not add(service, {"a.md": fee(6, "2025-04-01")}).published


def test_a_revision_loaded_ahead_of_its_day_leaves_no_gap(service):
    add(service, {"a.md": fee(4)})
    add(service, {"a.md": fee(6, "2999-01-01")})
    assert quoted(service, None) == [fee(4)]


def test_the_same_first_day_amends_a_revision_and_the_same_words_move_it(service):
    for text in (fee(4, "2024-04-01"), fee(6, "2025-04-01"), fee(7, "2025-04-01")):
        add(service, {"a.md": text})
    assert (quoted(service, "2025-03-31"), quoted(service, "2025-04-01")) == ([fee(4)], [fee(7)])
    add(service, {"a.md": fee(7, "2025-05-01")})
    assert spans(service) == [("a.md@2025-04-30", "2024-04-01", "2025-04-30"), ("a.md", "2025-05-01", "None")]


def test_a_row_is_revised_by_its_id_and_retired_with_its_earlier_revisions(service):
    add(service, {"a.csv": "id,content,valid_from\n7,four,2024-04-01\n8,other,\n"})
    add(service, {"a.csv": "id,content,valid_from\n7,six,2025-04-01\n8,other,\n"})
    assert [entry[0] for entry in spans(service)] == ["7@2025-03-31", "7", "8"]
    call(service, RETIRE_KNOWLEDGE, names=["7"])
    assert [entry[0] for entry in spans(service)] == ["8"]


def test_an_id_may_not_be_that_of_another_entrys_passage(service):
    add(service, {"a.md": "One.\n\nTwo.", "b.csv": "id,content\nq,short\nq#1,also short\na.md#3,three\n"})
    with pytest.raises(BadInput, match=r"id a\.md#2 \(c\.csv row 2\) is also that of a passage of a\.md"):
        add(service, {"c.csv": "id,content\na.md#2,two\n"})
    with pytest.raises(BadInput, match=r"id a\.md#3 \(b\.csv row 4\)"):
        add(service, {"a.md": "One.\n\nTwo.\n\nThree."})


def test_every_unreadable_file_of_a_load_is_named(service):
    with pytest.raises(BadInput, match=r"(?s)^b\.pdf: .*\nc\.csv, row 2: .*\nc\.csv, row 3: "):
        add(service, {"a.md": "Fine.", "b.pdf": "no", "c.csv": "id,content\n1,\n2,\n"})
    assert spans(service) == []


def changes(differences):
    return [tuple(passage and passage.content for passage in (each.before, each.after)) for each in differences]


def test_a_preview_shows_what_would_change_and_guards_the_load_that_follows(service):
    add(service, {"a.md": "One.\n\nTwo."})
    files = [{"name": "a.md", "data": b"One.\n\nDeux."}, {"name": "b.md", "data": b"New."}]
    preview = call(service, PREVIEW_KNOWLEDGE, files=files)
    assert [(file.passages, changes(file.differences)) for file in preview.files] == [
        (2, [("Two.", "Deux.")]),
        (1, [(None, "New.")]),
    ]
    assert len(spans(service)) == 1
    add(service, {"a.md": "One.\n\nZwei."})
    assert add(service, {"b.md": "New."}, based_on=preview.based_on).published
    with pytest.raises(Conflict, match=r"changed a\.md meanwhile"):
        add(service, {"a.md": "One.\n\nDeux."}, based_on=preview.based_on)


def test_history_and_differences_say_who_changed_which_passages(service):
    first = add(service, {"a.md": "One.\n\nTwo.\n\nThree.", "b.csv": "content\nx\ny 1\n"})
    add(service, {"a.md": "Zero.\n\nOne.\n\nThree.", "b.csv": "content\nx\ny 2\n"})
    call(service, RETIRE_KNOWLEDGE, names=["b.csv"])
    newest = call(service, KNOWLEDGE_HISTORY, limit=2)
    assert [(each.number, each.author, each.retired) for each in newest.versions] == [
        (3, "local", ["b.csv"]),
        (2, "local", []),
    ]
    oldest = call(service, KNOWLEDGE_HISTORY, before=newest.next)
    assert ([each.version for each in oldest.versions], oldest.next) == ([first.version], None)
    assert [(file.name, file.status) for file in call(service, DIFF_KNOWLEDGE).files] == [("b.csv", "retired")]
    assert changes(call(service, DIFF_KNOWLEDGE, old=first.version, file="a.md").differences) == [
        (None, "Zero."),
        ("Two.", None),
    ]
    assert changes(call(service, DIFF_KNOWLEDGE, new="2", file="b.csv").differences) == [("y 1", "y 2")]
    for unknown in ("9", "0" * 64):
        with pytest.raises(NotFound):
            call(service, DIFF_KNOWLEDGE, old=unknown)


def test_a_long_difference_comes_a_page_at_a_time(service):
    add(service, {"a.csv": "content\n" + "".join(f"{n} {'word ' * 100}\n" for n in range(2000))})
    first = call(service, DIFF_KNOWLEDGE, file="a.csv")
    rest = call(service, DIFF_KNOWLEDGE, file="a.csv", start=first.next)
    assert (len(first.differences) + len(rest.differences), rest.next) == (2000, None)


def test_a_cited_passage_is_shown_among_its_neighbours_in_the_version_that_was_used(service):
    used = add(service, {"a.md": "One.\n\nTwo.\n\nThree.\n\nFour.", "b.csv": "id,content\n1,x\n2,y\n3,z\n"}).version
    add(service, {"a.md": "Other."})
    for passage_id, expected, at in (("a.md#3", ["Two.", "Three.", "Four."], 1), ("1", ["x", "y"], 0)):
        source = call(service, SHOW_SOURCE, id=passage_id, version=used, around=1)
        assert ([passage.content for passage in source.passages], source.at) == (expected, at)
    with pytest.raises(NotFound):
        call(service, SHOW_SOURCE, id="a.md#3")


def test_changing_one_document_reads_cuts_and_analyses_no_other(service, monkeypatch):
    files = {f"{n}.md": f"Text {n}." for n in range(5)}
    add(service, files)
    seen = []
    for module, name in ((intake, "reading_of"), (cutting, "split"), (index_writing, "analysed")):
        real = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda first, *rest, real=real: seen.append(getattr(first, "id", first)) or real(first, *rest)
        )
    version = add(service, files | {"3.md": "Changed."}, correction=True).version
    assert seen == ["3.md"] * 3
    assert [each.content for each in service.engine.indexes.open(version).passages(["2.md", "3.md"])] == [
        "Text 2.",
        "Changed.",
    ]
