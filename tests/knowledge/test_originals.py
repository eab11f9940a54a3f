"""The files as they were loaded: who may open them, their purge, and the confirming of scanned pages."""

import random
from datetime import date

import pytest

from konkyo.base.errors import BadInput, Conflict, Forbidden, NotFound
from konkyo.contract.erasure import PURGE
from konkyo.contract.history import PREVIEW_KNOWLEDGE, SHOW_SOURCE
from konkyo.contract.knowledge import ADD_KNOWLEDGE, LIST_KNOWLEDGE, RETIRE_KNOWLEDGE, File
from konkyo.contract.operation import LOCAL
from konkyo.contract.originals import CONFIRM_PAGES, OPEN_ORIGINAL
from konkyo.sdk.originals import whole_original
from tests.audiences.support import EDITOR, HR_EDITOR, MEMBER, STAFF, ask, do, load, person
from tests.pdf_support import SCAN, box, line, pdf

FEE = "The parking fee is 6 dollars."
QUESTION = "What is the parking fee?"
ROWS = "id,content,audience\nr1,The canteen opens at noon.,\nr2,The canteen code is 4711.,{}\n"


def add(service, name, data, **options):
    return do(service, ADD_KNOWLEDGE, files=[File(name=name, data=data)], **options)


def opened(service, caller, id, **fields):
    return do(service, OPEN_ORIGINAL, caller, id=id, **fields)


def kept(service):
    blobs = service.engine.store.blobs
    return b"".join(blobs.get(f"{at}/{name}") for at in ("originals", "original-parts") for name in blobs.names(at))


def test_a_citation_opens_its_file_at_its_page_even_after_a_revision(service):
    data = pdf(line("Welcome to the yard.", 700), line(FEE, 700))
    add(service, "fees.pdf", data)
    answer = ask(service, STAFF, QUESTION)
    revised = pdf(line("The parking fee is 7 dollars.", 700))
    add(service, "fees.pdf", revised, valid_from=date(2100, 1, 1))
    found = opened(service, STAFF, answer.evidence[0].id, version=answer.versions.knowledge)
    assert (found.name, found.page, found.data) == ("fees.pdf", 2, data)
    assert opened(service, STAFF, ask(service, STAFF, QUESTION).evidence[0].id).data == data
    assert opened(service, STAFF, ask(service, STAFF, QUESTION, as_of="2100-01-01").evidence[0].id).data == revised


def test_a_large_file_comes_back_whole_in_parts(service):
    data = b'[{"content": "Gulls are not fed."}' + bytes(random.Random(0).choices(b" \n", k=3_300_000)) + b"]"
    add(service, "gulls.json", data)
    assert opened(service, STAFF, "gulls.json").parts == 2
    assert whole_original(service, "gulls.json", None).data == data
    with pytest.raises(BadInput, match="numbered 0 to 1"):
        opened(service, STAFF, "gulls.json", part=2)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.pdf", pdf(line(FEE, 700) + line("The code is 4711.", 650) + box(70, 645, 200, 16))),
        ("a.md", f"{FEE}\n\n<!-- The code is 4711. -->\n".encode()),
        ("a.csv", ROWS.format("hr").encode()),
    ],
    ids=["covered", "comment", "restricted row"],
)
def test_only_owners_open_a_file_that_holds_more_than_it_shows(service, name, data):
    add(service, name, data, owners=["hr"])
    assert opened(service, HR_EDITOR, name).data == opened(service, LOCAL, name).data == data
    for caller in (STAFF, MEMBER, EDITOR, person("ada", "audit")):
        with pytest.raises(Forbidden, match="only its owners"):
            opened(service, caller, name)


def test_a_row_that_was_taken_away_is_not_to_be_had_from_the_original(service):
    load(service, {"a.csv": ROWS.format("")})
    assert b"4711" in opened(service, STAFF, "r1").data
    do(service, RETIRE_KNOWLEDGE, names=["r2"], correction=True)
    with pytest.raises(Forbidden):
        opened(service, STAFF, "r1")


def test_a_file_that_was_restricted_since_does_not_exist_for_others(service):
    version = load(service, {"a.md": FEE}).version
    load(service, {"a.md": FEE}, audience=["hr"])
    assert opened(service, MEMBER, "a.md", version=version).data == FEE.encode()
    for fields in ({}, {"version": version}):
        with pytest.raises(NotFound, match="no passage a"):
            opened(service, STAFF, "a.md", **fields)


def test_a_purge_takes_every_revisions_original_and_spares_a_copy_under_another_name(service):
    load(service, {"a.md": "The code is 4711."})
    load(service, {"a.md": FEE, "b.md": FEE})
    assert b"4711" in kept(service)
    do(service, PURGE, name="a.md")
    assert b"4711" not in kept(service) and b"a.md" not in kept(service)
    assert opened(service, STAFF, "b.md").data == FEE.encode()


def test_a_preview_keeps_nothing(service):
    do(service, PREVIEW_KNOWLEDGE, files=[File(name="a.md", data=FEE.encode())])
    assert not kept(service)


def test_a_scanned_page_is_hedged_until_its_owner_confirms_it(service):
    pages = (SCAN + line(text, 700, settings="3 Tr") for text in (FEE, "Dogs stay outside."))
    data = pdf(*pages)
    first = add(service, "scan.pdf", data, owners=["hr"]).version
    answer = ask(service, STAFF, QUESTION)
    assert (answer.decision.decision_type, answer.evidence[0].position) == ("hedge", "page 1 (OCR)")
    with pytest.raises(Forbidden):
        do(service, CONFIRM_PAGES, EDITOR, name="scan.pdf", pages=[1])
    with pytest.raises(BadInput, match=r"Those are: 1, 2\.$"):
        do(service, CONFIRM_PAGES, HR_EDITOR, name="scan.pdf", pages=[3])
    do(service, CONFIRM_PAGES, HR_EDITOR, name="scan.pdf", pages=[1], based_on=first)
    answer = ask(service, STAFF, QUESTION)
    assert (answer.decision.decision_type, answer.evidence[0].position) == ("assert", "page 1 (OCR)")

    add(service, "scan.pdf", data, audience=["hr"])
    assert [each.caveats for each in do(service, SHOW_SOURCE, id="scan.pdf#1").passages] == [(), ("ocr",)]
    assert [each.unconfirmed_pages for each in do(service, LIST_KNOWLEDGE).files] == [(2,)]

    add(service, "scan.pdf", pdf(SCAN + line("The parking fee is 9 dollars.", 700, settings="3 Tr")))
    assert ask(service, MEMBER, QUESTION).decision.decision_type == "hedge"
    with pytest.raises(Conflict):
        do(service, CONFIRM_PAGES, HR_EDITOR, name="scan.pdf", pages=[1], based_on=first)
