"""Bases with labelled questions, indexed and ready to be asked."""

import hashlib
import re
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import ConfigDict

from fitting.pointers import passages_in, pointed_in
from fitting.remembering import RememberingModels
from konkyo.contract.entries import Passage
from konkyo.contract.labels import Label
from konkyo.knowledge.index import RECIPE, Index, build_index
from konkyo.knowledge.live import LiveSources
from konkyo.models.prepare import cache_folder

REPOSITORY = Path(__file__).resolve().parents[1]
OWN = REPOSITORY / "fitting" / "bases"
EXAMS = REPOSITORY.parent / "shared" / "exams"
OWN_GROUPS = 3


class Labelled(Label):
    """A line of questions.jsonl."""

    model_config = ConfigDict(extra="ignore")

    id: str
    kind: str
    after: tuple[str, ...] = ()
    parts: tuple[tuple[str, ...], ...] = ()
    limit: int = 900

    @property
    def is_realistic(self) -> bool:
        return re.search(r"-r\d\d$", self.id) is not None

    def is_in(self, passage: Passage, text: str | None = None) -> bool:
        """Where the answer has several parts, any one will do."""
        quotes = tuple(quote for part in self.parts for quote in part) or self.quotes
        return self.model_copy(update={"quotes": quotes}).accepts(passage.entry_id, text or passage.content)

    def is_answered_by(self, entry_id: str, response: str) -> bool:
        parts = (self.model_copy(update={"quotes": part}) for part in self.parts or [self.quotes])
        return len(response) <= self.limit and all(part.accepts(entry_id, response) for part in parts)


@dataclass
class Base:
    folder: Path
    models: RememberingModels

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def group(self) -> str:
        """What is left out together. The office exam's work rules descend from those of handbook_ja."""
        if self.folder.parent == EXAMS:
            return "office" if self.name == "handbook_ja" else self.name
        return f"own {zlib.crc32(self.name.encode()) % OWN_GROUPS}"

    @property
    def family(self) -> str:
        """What is reported together."""
        if self.folder.parent == EXAMS:
            return self.name
        kind, language = self.name.split("_")[:2]
        return f"own {'handbooks' if self.is_handbook else kind} {language}"

    @property
    def is_handbook(self) -> bool:
        return not self.name.startswith(("wiki", "rules")) and any(".md" in id for id in self.passages)

    @cached_property
    def labels(self) -> list[Labelled]:
        lines = (line for path in sorted(self.folder.glob("*.jsonl")) for line in path.read_text("utf-8").splitlines())
        pointed = (
            Labelled(
                id=f"{self.name}-{number}",
                kind="fact" if pieces else "absent",
                text=text,
                after=tuple(after),
                answerable=bool(pieces),
                quotes=tuple(pieces),
            )
            for number, ((*after, text), pieces) in enumerate(pointed_in(self.folder, self.passages.values()))
        )
        return [*map(Labelled.model_validate_json, lines), *pointed]

    @cached_property
    def passages(self) -> dict[str, Passage]:
        return passages_in(self.folder)

    @cached_property
    def sources(self) -> LiveSources:
        key = repr((RECIPE, self.models.settings.embedding_id(), list(self.passages.values())))
        folder = cache_folder() / "fitting" / hashlib.sha256(key.encode()).hexdigest()[:16]
        if not folder.exists():
            build_index(self.passages.values(), folder, self.models.embedder)
        index = Index(folder)
        return LiveSources(lambda: index, self.models)


def bases_in(root: Path, models: RememberingModels) -> list[Base]:
    return [Base(folder, models) for folder in sorted({path.parent for path in root.glob("*/questions*")})]
