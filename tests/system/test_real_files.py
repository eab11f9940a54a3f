"""Public files as their makers saved them, from loading to the citation."""

import json
import re

import pytest

from konkyo.contract.asking import ASK, Question
from konkyo.contract.knowledge import ADD_KNOWLEDGE
from konkyo.ingest.readers import read_file
from konkyo.ingest.uploads import collect
from tests.files_support import texts
from tests.support import shared

CITED = [
    ("docs_holidays_sjis/syukujitsu.csv", "2025年の成人の日は？", "2025/1/13", "row 1016"),
    ("docs_gif_office_ja/438-*.xlsx", "ブルキナファソの国コードは？", "BFA", "sheet コード一覧, row 75"),
    ("docs_gif_office_ja/445_*.docx", "携帯電話の番号のセパレータは？", "全て半角ハイフン", "1 電話番号"),
    ("docs_openchain_pdf/*_jp.docx", "適合認証の取得日から何ヶ月間有効ですか？", "18ヶ月間", "6.2 期間"),
    ("docs_openchain_pdf/*_ja.pdf", "適合認証の取得日から何ヶ月間有効ですか？", "18ヶ月間", "page 11"),
    ("docs_openchain_pdf/*2.1.pdf", "How long does a conformant program last?", "18 months", "page 11"),
    ("docs_openchain_pdf/*2.1.md", "How long does a conformant program last?", "18 months", "line"),
    ("csv_spectrum/csvs/comma_in_quotes.csv", "What is John Doe's zip?", "08123", "row 2"),
]


@pytest.mark.parametrize(("pattern", "question", "answer", "position"), CITED)
def test_a_real_file_answers_with_its_citation(service, pattern, question, answer, position):
    (path,) = shared("data").glob(pattern)
    service.call(ADD_KNOWLEDGE, collect([path])[0])
    first = service.call(ASK, Question(text=question)).evidence[0]
    assert answer in first.content
    assert (first.source_uri, first.position[: len(position)]) == (path.name, position)


def test_a_japanese_pdfs_sentences_are_whole_and_its_running_lines_are_gone():
    found = texts("a.pdf", shared("data/docs_openchain_pdf/OpenChain-2.1_original_ja.pdf").read_bytes())
    text = "\n".join(found)
    assert (
        "やり取りする組織間の信頼関係を構築するためのベンチマークを提供するために、質の高いオープンソースライセンスコンプライアンスプログラムの"
        in text
    )
    assert not re.search("Joint Development|業界標準|\\.{6}|[ぁ-ヶ一-龥] [ぁ-ん]{2}", text)
    assert not re.search("(?m)^[ぁ-んァ-ヶー、。]{0,3}[、。]", text)


def test_every_value_of_the_csv_spectrum_is_kept_under_its_header():
    for path in shared("data/csv_spectrum/csvs").iterdir():
        rows = json.loads((path.parent.parent / "json" / f"{path.stem}.json").read_bytes())
        expected = ["\n".join(f"{key}: {cell}" for key, cell in row.items() if cell).replace("\r", "") for row in rows]
        assert [entry.content for entry in read_file(path.name, path.read_bytes())] == expected
