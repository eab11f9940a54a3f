"""Bases with labelled questions, indexed and ready to be asked."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fitting.remembering import RememberingModels
from konkyo.base.text import Language
from konkyo.contract.entries import Passage
from konkyo.contract.labels import Label
from konkyo.ingest.passages import split
from konkyo.ingest.readers import read_file
from konkyo.knowledge.index import RECIPE, Index, build_index
from konkyo.knowledge.live import LiveSources
from konkyo.models.prepare import cache_folder

REPOSITORY = Path(__file__).resolve().parents[1]
OWN = REPOSITORY / "fitting" / "bases"
EXAMS = REPOSITORY.parent / "shared" / "exams"


@dataclass
class Base:
    folder: Path
    models: RememberingModels

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def language(self) -> Language:
        return "ja" if "_ja" in self.name else "en"

    @property
    def group(self) -> str:
        """What is left out together. The tiny bases of a language go in two halves, being too small apart."""
        return (
            f"{self.name[:-1]}{'even' if int(self.name[-1]) % 2 == 0 else 'odd'}"
            if self.name[-1].isdigit()
            else self.name
        )

    @property
    def is_handbook(self) -> bool:
        return not (self.folder / "knowledge" / "entries.csv").exists() and not self.name.startswith("wiki")

    @cached_property
    def labels(self) -> list[Label]:
        rows = map(json.loads, (self.folder / "questions.jsonl").read_text(encoding="utf-8").splitlines())
        return [Label.model_validate({name: row[name] for name in Label.model_fields if name in row}) for row in rows]

    @cached_property
    def passages(self) -> dict[str, Passage]:
        root = self.folder / "knowledge"
        files = sorted(path for path in root.rglob("*") if path.is_file())
        entries = (entry for path in files for entry in read_file(path.relative_to(root).as_posix(), path.read_bytes()))
        return {passage.id: passage for entry in entries for passage in split(entry)}

    @cached_property
    def sources(self) -> LiveSources:
        key = repr((RECIPE, self.models.settings.embedding_id(), list(self.passages.values())))
        folder = cache_folder() / "fitting" / hashlib.sha256(key.encode()).hexdigest()[:16]
        if not folder.exists():
            build_index(self.passages.values(), folder, self.models.embedder)
        index = Index(folder)
        return LiveSources(lambda: index, self.models)


def bases_in(root: Path, models: RememberingModels) -> list[Base]:
    return [Base(questions.parent, models) for questions in sorted(root.glob("*/questions.jsonl"))]
