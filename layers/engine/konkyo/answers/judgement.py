"""What every judge gives."""

from typing import Literal

from konkyo.base.model import Model, added
from konkyo.contract.entries import Passage
from konkyo.contract.model_calls import Fault
from konkyo.policy.confidence import Policy, Signals

Strength = Literal["defer", "hedge", "assert"]
WEAKEST_FIRST: tuple[Strength, ...] = ("defer", "hedge", "assert")
ASIDES = ("no call", "unreachable", "as of")
"""Notes that go beneath a Defer, and do not explain it."""


class Span(Model):
    """A stretch of a candidate's text."""

    id: str
    start: int
    end: int
    heading: str = ""
    """To stand above it, if the text alone does not say whom or what it is about."""
    claim: tuple[int, int] | None = None
    """The sentence that answers, if the span has more."""
    cells: tuple[tuple[str, str], ...] = ()
    """For a row of a table: its headers and cells."""

    def text_in(self, passage: Passage) -> str:
        return passage.content[self.start : self.end].strip()

    def narrowed(self) -> "Span":
        return self.model_copy(update={"start": self.claim[0], "end": self.claim[1]}) if self.claim else self


class Lead(Model):
    id: str
    score: float


class Note(Model):
    """Something to tell the asker, by the name of its sentence."""

    name: str
    parts: dict[str, str] = {}


Flaw = Literal[
    "quotation", "number", "name", "negation", "limit", "condition", "yes_no", "length", "earlier_turn", "incomplete"
]


class Worded(Model):
    """A sentence of an LLM's own."""

    text: str
    cites: tuple[str, ...]
    """The candidates on whose spans it rests."""
    flaws: tuple[Flaw, ...] = ()
    """The checks that it failed."""
    translated: bool = False

    @property
    def stands(self) -> bool:
        """If not, its quotation is given in its place."""
        return bool(self.text) and not self.flaws


class Review(Model):
    """That an LLM was asked."""

    model: str
    qualified: bool
    fault: Fault | None = None
    lowered: bool = False
    """It has not qualified, and it doubted what would have been an Assert."""


class Judgement(Model):
    """It holds no word of an earlier turn, which may have to be erased while this is kept."""

    judge: str
    spans: tuple[Span, ...] = ()
    """Together they answer. They are in reading order."""
    probability: float = 0.0
    limit: Strength = "assert"
    """The most that may be said, whatever the probability, after the checks in code."""
    conflicts: tuple[Span, ...] = ()
    """Each gives another answer."""
    missing: str | None = None
    """The fact that the asker must give. Empty if it is the subject itself."""
    choices: tuple[str, ...] = added(())
    """The values that the missing fact can take."""
    leads: tuple[Lead, ...] = ()
    """The best candidates, whether or not they answer. The first is what the spans rest on."""
    notes: tuple[Note, ...] = ()
    verbatim: bool = False
    displaces: Strength = "defer"
    """An answer from the documents gives way to this if it is no stronger, however weak this is."""
    signals: Signals = {}
    """What the probability was worked out from."""
    sentences: tuple[Worded, ...] = added(())
    review: Review | None = added(None)

    def strength(self, policy: Policy) -> Strength:
        if not self.spans or self.limit == "defer" or self.probability < policy.hedge_at:
            return "defer"
        sure = self.limit == "assert" and not self.conflicts and self.missing is None
        return "assert" if sure and self.probability >= policy.assert_at else "hedge"

    def settles(self, policy: Policy) -> bool:
        """It answers, or asks back."""
        return self.missing is not None or self.strength(policy) != "defer"

    @property
    def explains(self) -> bool:
        """It has something to say of the question, if only why there is no answer."""
        return any(note.name not in ASIDES for note in self.notes)

    def limited(self, limit: Strength, *notes: Note) -> "Judgement":
        lower = min(limit, self.limit, key=WEAKEST_FIRST.index)
        return self.model_copy(update={"limit": lower, "notes": (*self.notes, *notes)})
