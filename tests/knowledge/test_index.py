from datetime import date

import numpy as np
import pytest

from konkyo.base.text import language_of
from konkyo.contract.entries import Passage
from konkyo.knowledge.index import Index, build_index
from konkyo.knowledge.index_files import IndexFiles
from konkyo.knowledge.index_writing import write_index
from konkyo.knowledge.search import Query
from konkyo.language.concepts import concepts_of


class Letters:
    """An embedder that counts letters."""

    def __init__(self, id="letters"):
        self.id = id
        self.queries = self.passages

    def passages(self, language, texts):
        vectors = np.array([np.bincount([ord(c) % 32 for c in text], minlength=32) for text in texts], np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def passages(*texts, **fields):
    return [Passage(id=f"p{n:03}", entry_id="e", content=text, source_uri="", **fields) for n, text in enumerate(texts)]


def built(folder, given, embedder=None):
    build_index(given, folder, embedder)
    return Index(folder)


def search(index, text, embedder=None, as_of=date(2026, 1, 1), depth=5):
    query = Query(
        text=text, language=language_of(text), concepts=concepts_of(text), as_of=as_of, depth=depth, vectors=True
    )
    return index.search(query, embedder)


@pytest.mark.parametrize(
    ("question", "wanted"),
    [("ﾃﾚﾜｰｸの申請", 0), ("ボーナス", 1), ("ＶＰＮ", 2), ("renewing badges", 3), ("pasword", 4), ("1000円", 5)],
)
def test_width_inflection_synonyms_and_slips_do_not_hide_a_passage(tmp_path, question, wanted):
    texts = (
        "テレワークは前日までに届け出る。",
        "賞与は6月に支給する。",
        "社外ではvpnを使う。",
        "A badge is renewed yearly.",
    )
    index = built(tmp_path / "i", passages(*texts, "Passwords expire.", "会費は１，０００円。"))
    assert search(index, question).keyword[0].id == f"p{wanted:03}"


@pytest.mark.parametrize(("day", "counts"), [(1, False), (2, True), (4, True), (5, False)])
def test_a_passage_counts_only_from_its_first_day_to_its_last(tmp_path, day, counts):
    dated = passages("Parking is free.", valid_from=date(2026, 3, 2), valid_until=date(2026, 3, 4))
    found = search(built(tmp_path / "i", dated, Letters()), "parking", Letters(), date(2026, 3, day))
    assert (bool(found.keyword), bool(found.vector)) == (counts, counts)


def test_equal_scores_are_cut_off_by_id_whatever_the_order_of_loading(tmp_path):
    same = passages(*["Parking is free."] * 40)
    for name, given in (("forward", same), ("backward", same[::-1])):
        found = search(built(tmp_path / name, given, Letters()), "parking", Letters(), depth=3)
        assert [hit.id for hit in found.keyword] == [hit.id for hit in found.vector] == ["p000", "p001", "p002"]


def test_only_new_text_is_embedded_again_and_only_for_the_same_embedder(tmp_path):
    build_index(passages("Parking is free.", "駐車場は無料です。"), tmp_path / "first", Letters())
    first = IndexFiles(tmp_path / "first")
    changed = {"changed": passages("Lockers cost $2.", "Parking is free.", "駐車場は無料です。")}
    assert write_index(changed, tmp_path / "second", Letters(), first) == 1
    assert write_index(changed, tmp_path / "third", Letters("other"), first) == 3
    reused, fresh = (
        search(Index(tmp_path / "second"), "parking", Letters()),
        search(Index(tmp_path / "third"), "parking", Letters("other")),
    )
    assert reused == fresh


def test_passages_come_back_as_they_went_in_from_flat_files(tmp_path):
    given = passages("駐車場は無料です。", "Lockers cost $2.", headings=("Site", "Facilities"), position="row 2")
    index = built(tmp_path / "i", given)
    assert index.passages(["p000", "p001", "unknown"]) == given
    assert all(path.is_file() for path in (tmp_path / "i").iterdir())


def test_an_empty_index_finds_nothing(tmp_path):
    found = search(built(tmp_path / "i", [], Letters()), "parking", Letters())
    assert (found.keyword, found.vector, found.size) == ((), (), 0)


def test_what_is_found_holds_no_word_of_the_question(tmp_path):
    found = search(built(tmp_path / "i", passages("Passwords expire.")), "does my pasword expire").model_dump_json()
    assert "pas" not in found.casefold()
    assert "expir" not in found


def test_the_other_language_is_searched_apart_and_only_if_there_is_one(tmp_path):
    asked = []
    embedder = Letters()
    embedder.queries = lambda language, texts: asked.append(language) or embedder.passages(language, texts)
    both = built(tmp_path / "both", passages("Parking is free.", "駐車場は無料です。"), embedder)
    english = built(tmp_path / "english", passages("Parking is free."), embedder)
    for index, question, own, across, embedded in (
        (both, "parking", ["p000"], ["p001"], ["en", "ja"]),
        (both, "駐車場", ["p001"], ["p000"], ["ja"]),
        (english, "parking", ["p000"], [], ["en"]),
        (english, "駐車場", [], ["p000"], ["ja"]),
    ):
        asked.clear()
        found = search(index, question, embedder)
        assert ([hit.id for hit in found.vector], [hit.id for hit in found.across], asked) == (own, across, embedded)


def test_keyword_scores_are_bm25_with_lengths_rounded_as_lucene_does(tmp_path):
    index = built(tmp_path / "i", passages("parking parking " + "fee " * 59, "locker " * 19))
    wanted = np.log(2) * 2.2 * 2 / (2 + 1.2 * (0.25 + 0.75 * 60 / 40))
    assert search(index, "parking").keyword[0].score == pytest.approx(wanted, abs=1e-4)


def test_a_synonym_of_several_words_counts_only_where_all_of_them_are(tmp_path):
    index = built(tmp_path / "i", passages("crimson", "crimson barge", "barge", "a barge of crimson", "crimson"))
    [concept] = concepts_of("zorb", (("zorb", "crimson barge"),))
    query = Query(text="", language="en", concepts=(concept,), as_of=date(2026, 1, 1), depth=5, vectors=False)
    assert [hit.id for hit in index.search(query, None).keyword] == ["p001", "p003"]
