"""The domain objects over one store. Each is made on first use, so a Lambda loads only what its stage needs."""

from collections.abc import Callable
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from konkyo.audit.chain import Chain
from konkyo.audit.register import Edition, Register, Subject, today
from konkyo.base.model import Model
from konkyo.contract.knowledge import Retirement
from konkyo.contract.operation import quietly
from konkyo.knowledge.versions import KnowledgeVersions
from konkyo.models.llm.secrets import ReadSecret
from konkyo.models.llm.settings import Providers
from konkyo.models.settings import ModelSettings
from konkyo.policy.document import Policies
from konkyo.rules.versions import RuleVersions
from konkyo.storage.protocols import Store
from konkyo.storage.working import WorkingRow

if TYPE_CHECKING:
    from konkyo.knowledge.indexes import Indexes
    from konkyo.knowledge.library import Library
    from konkyo.models.local import LocalModels
    from konkyo.models.reasoner import Reasoner
    from konkyo.rules.rulebook import Rulebook
    from konkyo.sources.tools.outside import Outside


class _Followed(Model):
    format: Literal[1] = 1
    edition: int = 0
    """The last edition of the knowledge whose changes the rules have taken in."""


class Engine:
    def __init__(
        self,
        store: Store,
        model_settings: ModelSettings,
        locate_model: Callable[[str], Path],
        providers: Providers | None = None,
        read_secret: ReadSecret | None = None,
    ) -> None:
        self.store = store
        self.model_settings = model_settings
        self._locate_model = locate_model
        self.providers = providers or Providers()
        self.read_secret = read_secret
        self.chain = Chain(store)
        self.knowledge = KnowledgeVersions(store.blobs)
        self.policies = Policies(store.blobs, self.register("policy"))
        self.rules = RuleVersions(store.blobs)
        self.outside: Outside | None = None
        """The configured tools and web search. An engine for a trial has none, so it calls nothing."""

    def register(self, subject: Subject) -> Register:
        return Register(subject, self.store.catalog, self.chain)

    def today(self) -> date:
        return today(self.store.catalog)

    @cached_property
    def models(self) -> "LocalModels":
        from konkyo.models.local import LocalModels

        return LocalModels(self.model_settings, self._locate_model)

    @cached_property
    def reasoner(self) -> "Reasoner":
        from konkyo.models.reasoner import Reasoner

        entail = (lambda pairs: self.models.entail(pairs)) if self.model_settings.enabled else None
        return Reasoner(self.providers, self.read_secret, entail)

    @cached_property
    def indexes(self) -> "Indexes":
        from konkyo.knowledge.indexes import Indexes

        return Indexes(self.store.blobs, self.register("knowledge"), self.models, self.model_settings.embedding_id())

    @cached_property
    def library(self) -> "Library":
        from konkyo.knowledge.library import Library

        return Library(self.knowledge, _Watched("knowledge", self), self.indexes)

    @cached_property
    def rulebook(self) -> "Rulebook":
        from konkyo.rules.rulebook import Rulebook

        return Rulebook(self.rules, _Watched("rules", self), self.register("knowledge"), self.knowledge)

    def follow_clauses(self, author: str = "upkeep") -> None:
        """Every publication ends with this. It also catches up after a crash, and on a store from release 0.1.0."""
        register = self.register("knowledge")
        if current := register.current():
            row = WorkingRow(self.store.catalog, "work/upkeep", "clauses", _Followed())
            if row.value.edition != current.number:
                if self.register("rules").current():
                    self.rulebook.follow(register.edition(row.value.edition), author)
                row.save(_Followed(edition=current.number))

    def end_demo(self) -> None:
        """Once either the knowledge or the rules are a user's own, the other half of the demo goes too."""
        knowledge, rules = self.register("knowledge").current(), self.register("rules").current()
        if not (knowledge and rules):
            return
        demo_knowledge, demo_rules = self.knowledge.origins(knowledge).demo, self.rulebook.ledger(rules).demo
        if demo_rules and not demo_knowledge:
            self.rulebook.drop_demo()
        elif (
            demo_knowledge and not demo_rules and (names := list(self.knowledge.manifest(knowledge.version).documents))
        ):
            self.library.retire(Retirement(names=names, correction=True), "demo", quietly)

    def prepare(self) -> None:
        """Fetch the models and build the index if they are missing, so that no question's deadline pays for it."""
        if self.providers.endpoints():
            self.reasoner.prepare()
        for name in self.model_settings.names():
            self._locate_model(name)
        self.indexes.ensure(self.register("knowledge").version())
        self.follow_clauses()

    def warm(self) -> None:
        """Also load them, so that the first question is as quick as the rest."""
        self.prepare()
        if self.outside:
            self.outside.warm()
        self.rules.open(self.register("rules").version()).select(None, self.today())
        self.models.warm(self.indexes.open(self.register("knowledge").version()).languages)


class _Watched(Register):
    """A register whose every change may restrict something, reword a rule's clause, or end the demo."""

    def __init__(self, subject: Subject, engine: Engine) -> None:
        super().__init__(subject, engine.store.catalog, engine.chain)
        self._engine = engine

    def publish(self, after: Edition | None, version: str, author: str, change: Model, notes: str = "") -> Edition:
        from konkyo.pipeline.safeguarding import record_restrictions

        record_restrictions(self._engine, self._subject, after, notes, author)
        edition = super().publish(after, version, author, change, notes)
        self._engine.end_demo()
        if self._subject == "knowledge":
            self._engine.follow_clauses(author)
        return edition
