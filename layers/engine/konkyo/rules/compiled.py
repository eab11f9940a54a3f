"""A rule made ready to run."""

from collections.abc import Iterator
from contextlib import contextmanager

from konkyo.base.errors import BadInput
from konkyo.base.text import language_of
from konkyo.contract.rule_definition import JUDGED, Rule
from konkyo.rules.declarations import Declared
from konkyo.rules.expressions.compiler import Compiler, Mention
from konkyo.rules.expressions.logic import Truth, junction
from konkyo.rules.expressions.nodes import Node, Run, named
from konkyo.rules.findings import ADVISING, BINDING, NOT_APPLICABLE, Finding, Outcome
from konkyo.rules.lookup import Grid
from konkyo.rules.packs import functions
from konkyo.rules.procedure import Machine
from konkyo.rules.totals import Totalled
from konkyo.rules.values import Facts, Unknown, doubt


class _Placed(BadInput):
    """It already names its field."""


@contextmanager
def _place(field: str) -> Iterator[None]:
    try:
        yield
    except _Placed:
        raise
    except BadInput as error:
        raise _Placed(f"{field}: {error.message}") from None


class Compiled:
    """Raises BadInput, naming the field and the column, for a rule that cannot run."""

    def __init__(self, rule: Rule, revision: int = 0, *, unconfirmed: bool = False) -> None:
        self.rule = rule
        self.revision = revision
        self.unconfirmed = unconfirmed
        self.findings = BINDING if rule.binding else ADVISING
        self.values: dict[str, Node] = {}
        """Its named values, its totals and its table's outputs."""
        self.totals: list[Totalled] = []
        self._compiler = Compiler(functions(), self._named)
        self._pending: set[str] = set()
        self._mentioned: dict[str, set[Mention]] = {}
        with _place("declares"):
            self.declared = Declared(rule.declares) if rule.declares else None
        with _place("table"):
            self.grid = Grid(rule.table) if rule.table else None
        names = [*rule.let, *rule.totals, *(rule.table.outputs if rule.table else ())]
        if len(set(names)) < len(names):
            raise BadInput("let, totals and the table's outputs give a name twice.")
        for name in names:
            self._named(name)
        self.mentions = self._compiler.mentions
        before = len(self.mentions)
        self.applies = self._condition("applies_when")
        self.sorts_by = {each.fact for each in self.mentions[before:] if each.sorts}
        """The facts whose text decides whether it applies."""
        self.body = self._body()
        self.exception = self._condition("exception")
        self.facts = self._compiler.facts
        """The facts that it reads, with the types that its expressions imply."""
        self.readers = self._compiler.readers
        self.paired = self._compiler.paired
        self.bare_names = self._compiler.bare_names
        self.source = str(rule.source) if rule.source else None
        self.language = language_of(rule.statement)
        self.reads = "\0".join(self.readers) if self.body and not self.totals else None
        """Its facts as one key, if nothing but they and the day decide its result."""
        self.complies: Run = self.body.run if self.body else lambda _: None
        """None for a rule that only a judge can settle."""
        # It refers back to this rule, and a cycle would outlast its version until a rare full collection.
        del self._compiler

    def decide(self, facts: Facts) -> Finding:
        applicable = self.applies.run(facts) if self.applies else True
        return NOT_APPLICABLE if applicable is False else self.settle(facts, applicable, self.complies(facts))

    def settle(self, facts: Facts, applicable: Truth, complies: Truth | None) -> Finding:
        """For a rule that applies, or may."""
        exempt = complies is True or (self.exception.run(facts) if self.exception else False)
        if applicable is not True:
            outcome = Outcome.MET_IF_APPLICABLE if exempt is True else Outcome.UNKNOWN
        elif exempt is True:
            outcome = Outcome.MET if complies is True else Outcome.EXCEPTED
        elif complies is None:
            outcome = Outcome.UNJUDGED
        else:
            outcome = Outcome.BROKEN if complies is False and exempt is False else Outcome.UNKNOWN
        return self.findings[outcome]

    def doubts(self, facts: Facts, finding: Finding) -> Unknown:
        """What stands between an unsettled finding and a settled one."""
        harmless = finding.outcome in (Outcome.MET_IF_APPLICABLE, Outcome.UNCONFIRMED)
        parts = (self.applies,) if harmless else (self.applies, self.body, self.exception)
        return doubt(part.run(facts) for part in parts if part)

    def _condition(self, field: str) -> Node | None:
        with _place(field):
            source = getattr(self.rule, field)
            return self._compiler.compile(source, "boolean") if source else None

    def _body(self) -> Node | None:
        if self.rule.kind in JUDGED:
            return None
        with _place("procedure"):
            machine = Machine(self.rule.procedure, self._compiler).node() if self.rule.procedure else None
        parts = [part for part in (machine, self._condition("expression")) if part]
        if len(parts) > 1:
            return junction(parts, False)
        return parts[0] if parts else _defined(list(self.values.values()))

    def _named(self, name: str) -> Node | None:
        rule, mentions = self.rule, self._compiler.mentions
        if name not in rule.let and name not in rule.totals and not (rule.table and name in rule.table.outputs):
            return None
        if name in self.values:
            mentions += self._mentioned[name]
        elif name in self._pending:
            raise BadInput(f"{name} is defined in terms of itself.")
        else:
            self._pending.add(name)
            before = len(mentions)
            self.values[name] = self._define(name)
            self._mentioned[name] = set(mentions[before:])
        return named(name, self.values[name])

    def _define(self, name: str) -> Node:
        rule, compiler = self.rule, self._compiler
        if rule.table and self.grid and name in rule.table.outputs:
            with _place("table.inputs"):
                inputs = list(map(compiler.compile, rule.table.inputs, self.grid.kinds, self.grid.texts()))
            return self.grid.output(rule.table.outputs.index(name), inputs)
        if name in rule.totals:
            with _place(f"totals.{name}"):
                self.totals.append(Totalled(rule.id, name, rule.totals[name], compiler))
            return self.totals[-1].node()
        with _place(f"let.{name}"):
            return compiler.compile(rule.let[name])


def _defined(values: list[Node]) -> Node:
    """A table that only informs has done its job once its values are known."""

    def run(facts: Facts) -> bool | Unknown:
        found = [value.run(facts) for value in values]
        return doubt(found) if Unknown in map(type, found) else True

    return Node(run, lambda _: "", "boolean")
