"""What every source yields."""

from konkyo.base.model import Model
from konkyo.contract.asking import Evidence, Origin
from konkyo.contract.entries import Passage


class Candidate(Model):
    """Text that may answer. Its passage says where it stands and, for a table or a record, has its cells."""

    id: str
    origin: Origin
    passage: Passage
    keyword: float = 0.0
    vector: float | None = None

    def as_evidence(self, score: float) -> Evidence:
        shown = self.passage.model_dump(include={"id", "content", "source_uri", "headings", "position"})
        return Evidence(source=self.origin, score=score, **shown)


class Errand(Model):
    """One source, for one of a message's questions."""

    origin: Origin
    question: int


class Pool(Errand):
    """What one source has for one of a message's questions, best first."""

    candidates: tuple[Candidate, ...] = ()
    across: tuple[Candidate, ...] = ()
    """Those in the other language, which only the multilingual models can judge."""
    neighbours: tuple[Candidate, ...] = ()
    """The rest of a candidate's list, or the passage that it depends on."""
    size: int = 0
    """How many passages the source holds."""
    frequencies: tuple[int, ...] = ()
    slips: tuple[int | None, ...] = ()
    """As the search found them, for `searched_for` the question."""
    error: str | None = None

    @property
    def every(self) -> tuple[Candidate, ...]:
        return *self.candidates, *self.across, *self.neighbours

    @property
    def passages(self) -> dict[str, Passage]:
        return {each.id: each.passage for each in self.every}
