"""The keyword half of an index, which also stores the passages. Row numbers tie it to the vectors."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path

import tantivy
from tantivy import Occur, Query

from konkyo.contract.entries import Passage
from konkyo.knowledge.search import Concept
from konkyo.language.terms import is_lone_kanji, keys, slips, stem, terms

_SYNONYM_BOOST = 0.85
_RELATED_BOOST = 0.55
_LONE_KANJI_BOOST = 0.35


def validity(passage: Passage) -> tuple[int, int]:
    return (passage.valid_from or date.min).toordinal(), (passage.valid_until or date.max).toordinal()


def analysed(passage: Passage) -> str:
    # The nearest heading says most about a passage, so it counts twice.
    return " ".join(terms("\n".join((*passage.headings, *passage.headings[-1:], passage.content))))


def write_keywords(passages: Sequence[Passage], folder: Path, analyse: Callable[[Passage], str]) -> None:
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
    schema.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    schema.add_bytes_field("passage", stored=True)
    for name in ("row", "from", "until"):
        schema.add_integer_field(name, indexed=True, fast=True)
    # One thread keeps documents in row order, which is how equal scores are cut off.
    writer = tantivy.Index(schema.build(), str(folder)).writer(heap_size=256_000_000, num_threads=1)
    for row, passage in enumerate(passages):
        document = tantivy.Document()
        document.add_text("id", passage.id)
        document.add_text("terms", analyse(passage))
        document.add_bytes("passage", passage.model_dump_json(exclude_defaults=True).encode())
        for name, value in zip(("row", "from", "until"), (row, *validity(passage)), strict=True):
            document.add_integer(name, value)
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()


class Keywords:
    def __init__(self, folder: Path) -> None:
        index = tantivy.Index.open(str(folder))
        index.config_reader("manual")
        self._schema = index.schema
        self._searcher = index.searcher()

    def search(self, concepts: Iterable[Concept], on: date | None, limit: int) -> dict[int, float]:
        """BM25 by row. A concept scores once, by the best of its wordings."""
        query = Query.boolean_query([(Occur.Should, self._concept(concept)) for concept in concepts])
        if on:
            day, kind = on.toordinal(), tantivy.FieldType.Integer
            early = Query.range_query(self._schema, "from", kind, lower_bound=day + 1)
            late = Query.range_query(self._schema, "until", kind, upper_bound=day - 1)
            query = Query.boolean_query([(Occur.Must, query), (Occur.MustNot, early), (Occur.MustNot, late)])
        hits = self._searcher.search(query, limit, count=False).hits
        return dict(zip(self._rows([address for _, address in hits]), (score for score, _ in hits), strict=True))

    def frequency(self, term: str) -> int:
        return self._searcher.doc_freq("terms", term)

    def respell(self, concept: Concept) -> int | None:
        """Which of an unknown word's slips is commonest in the index, if any is there."""
        if concept.also or concept.related or all(map(self.frequency, keys(concept.word))):
            return None
        counts = [self.frequency(stem(slip)) for slip in slips(concept.word)]
        return counts.index(max(counts)) if any(counts) else None

    def ids(self, rows: Iterable[int]) -> dict[int, str]:
        addresses = self._addresses("row", list(rows))
        ids = (str(self._searcher.doc(address)["id"][0]) for address in addresses)
        return dict(zip(self._rows(addresses), ids, strict=True))

    def passages(self, ids: Sequence[str]) -> list[Passage]:
        documents = map(self._searcher.doc, self._addresses("id", ids))
        return [Passage.model_validate_json(document["passage"][0]) for document in documents]

    def _addresses(self, field: str, values: Sequence[str] | Sequence[int]) -> list[tantivy.DocAddress]:
        queries = (Query.term_query(self._schema, field, value, "basic") for value in values)
        return [address for query in queries for _, address in self._searcher.search(query, 1, count=False).hits]

    def _rows(self, addresses: list[tantivy.DocAddress]) -> list[int]:
        return [int(row or 0) for row in self._searcher.fast_field_values("row", addresses)]

    def _concept(self, concept: Concept) -> Query:
        wordings = [self._word(concept.word, Occur.Should)]
        for words, boost in ((concept.also, _SYNONYM_BOOST), (concept.related, _RELATED_BOOST)):
            for word in words:
                # A longer wording has more terms, and must not score higher for that.
                share = min(1.0, (len(keys(concept.word)) / max(len(keys(word)), 1)) ** 0.7)
                wordings.append(Query.boost_query(self._word(word, Occur.Must), boost * share))
        return Query.boost_query(Query.disjunction_max_query(wordings), concept.weight)

    def _word(self, word: str, occur: Occur) -> Query:
        parts = []
        for term in keys(word):
            boost = _LONE_KANJI_BOOST if is_lone_kanji(term) and len(keys(word)) > 1 else 1.0
            parts.append((occur, Query.boost_query(Query.term_query(self._schema, "terms", term, "freq"), boost)))
        return Query.boolean_query(parts)
