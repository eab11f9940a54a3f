"""What a stage may reach besides the state."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, cast

from konkyo.audit.totals import Books, Claims, Earlier
from konkyo.base.errors import Unavailable
from konkyo.base.model import Model
from konkyo.contract.evaluating import Subject
from konkyo.contract.typed_questions import Decisions, Inquiry
from konkyo.knowledge.live import LiveSources
from konkyo.models import pairs
from konkyo.models.pairs import Scorers
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.observations import Observer
from konkyo.pipeline.state import State, need
from konkyo.policy.confidence import Policy
from konkyo.policy.document import PolicyDocument
from konkyo.rules.in_scope import InScope
from konkyo.rules.reasons import Worded
from konkyo.rules.subjects import ReadSubject
from konkyo.sources import searching
from konkyo.sources.tools import calls
from konkyo.sources.tools.outside import Outside

if TYPE_CHECKING:
    from konkyo.knowledge.index import Index

RESERVED_SECONDS = 4
"""Of a request's time, what no model may use: it is for falling back, and for the record."""


class _Observed:
    """Sources whose every call is an observation. The real ones are not even loaded while the record has the answer."""

    def __init__(
        self, observer: Observer, kinds: Mapping[str, type[Model]], live: Callable[[str, Model], Model]
    ) -> None:
        self._kinds = kinds
        self._observer = observer
        self._live = live

    def __getattr__(self, name: str) -> Callable[[Model], Model]:
        def call(request: Model) -> Model:
            return self._observer.observe(name, request, self._kinds[name], lambda: self._live(name, request))

        return call


class Context:
    def __init__(self, engine: Engine, state: State, observer: Observer | None = None) -> None:
        self.engine = engine
        self.observer = observer or Observer(state.observations)
        self._state = state
        self.read_subject: ReadSubject | None = None
        """Of a check. The stages that run in one process work it out once."""
        self.worded: Worded | None = None
        """The checks of a batch share it."""
        self._confidence: Policy | None = None
        self._index: Index | None = None

    # These make a cycle, so they are made on first use. A check uses none, and its memory is then freed at once.

    @cached_property
    def documents(self) -> searching.Searchable:
        return cast(searching.Searchable, _Observed(self.observer, searching.CALLS, self._ask_sources))

    @cached_property
    def scorers(self) -> Scorers:
        return cast(Scorers, _Observed(self.observer, pairs.CALLS, self._ask_sources))

    @cached_property
    def reach(self) -> calls.Reach:
        return cast(calls.Reach, _Observed(self.observer, calls.CALLS, self._ask_outside))

    @property
    def policy(self) -> PolicyDocument:
        return self.engine.policies.get(need(self._state.frozen).versions.policy)

    @property
    def in_scope(self) -> InScope:
        index = self.engine.rules.open(need(self._state.frozen).versions.rules)
        return index.select(self._subject.scope, need(self._state.received).day)

    def earlier_claims(self, claims: Claims) -> Earlier:
        books = self._state.request.books and not self._subject.as_of
        return Books(self.engine.store.catalog).look(claims, books=books)

    @property
    def _subject(self) -> Subject:
        return cast(Subject, self._state.request.input)

    @property
    def confidence(self) -> Policy:
        if self._confidence is None:
            self._confidence = self.policy.confidence(need(self._state.frozen).versions.models)
        return self._confidence

    @property
    def providers(self) -> dict[str, str]:
        """The outside models that this request may call."""
        return need(self._state.frozen).versions.providers

    @property
    def deadline(self) -> float:
        """For a call to a model or a tool."""
        return self._state.request.deadline - RESERVED_SECONDS

    def decide(self, inquiry: Inquiry) -> Decisions:
        return self.observer.observe(
            "decide", inquiry, Decisions, lambda: self.engine.reasoner.decide(inquiry, self.deadline)
        )

    @property
    def setup(self) -> calls.Setup:
        """Which tools there are. It is kept in the trace, so that a replay needs no config."""
        if not need(self._state.frozen).versions.tools:
            return calls.Setup()
        return self.observer.observe("setup", None, calls.Setup, lambda: self._outside().settings.setup())

    def _outside(self) -> Outside:
        outside = self.engine.outside
        if outside is None or outside.version != need(self._state.frozen).versions.tools:
            raise Unavailable("The settings for tools and the web are not those that this request began with.")
        return outside

    def _ask_outside(self, name: str, request: Model) -> Model:
        return cast(Model, getattr(self._outside(), name)(request, self.deadline))

    def _ask_sources(self, name: str, request: Model) -> Model:
        return cast(Model, getattr(self.live_sources(), name)(request))

    def live_sources(self) -> LiveSources:
        """Not observed, so only for use inside an observation."""
        reader, day = self._state.request.reader, need(self._state.received).day
        return LiveSources(self._open_index, self.engine.models, reader, day)

    def _open_index(self) -> "Index":
        """Once a run, since opening it checks each of its files."""
        if self._index is None:
            self._index = self.engine.indexes.open(need(self._state.frozen).versions.knowledge)
        return self._index
