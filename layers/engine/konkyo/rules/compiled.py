"""A rule made ready to run."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from konkyo.base.errors import BadInput
from konkyo.contract.rule_definition import JUDGED, Kind, Rule
from konkyo.rules import marks
from konkyo.rules.expressions.compiler import Compiler
from konkyo.rules.expressions.logic import Truth, junction
from konkyo.rules.expressions.nodes import Node, Run, named
from konkyo.rules.lookup import Grid
from konkyo.rules.packs import functions
from konkyo.rules.procedure import Machine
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

    def __init__(self, rule: Rule, revision: int = 0) -> None:
        self.rule = rule
        self.revision = revision
        self.cased = str.upper if rule.binding else str.lower
        self.values: dict[str, Node] = {}
        """Its named values and its table's outputs."""
        self._compiler = Compiler(functions(), self._named)
        self._pending: set[str] = set()
        with _place("table"):
            self.grid = Grid(rule.table) if rule.table else None
        names = [*rule.let, *(rule.table.outputs if rule.table else ())]
        if len(set(names)) < len(names):
            raise BadInput("let and the table's outputs give a name twice.")
        for name in names:
            self._named(name)
        self.applies = self._condition("applies_when")
        self.body = self._body()
        self.exception = self._condition("exception")
        self.facts = self._compiler.facts
        """The facts that it reads, with the types that its expressions imply."""
        self.readers = self._compiler.readers
        self.complies: Run = self.body.run if self.body else lambda _: None
        """None for a rule that only a judge can settle."""

    def decide(self, facts: Facts) -> str:
        applicable = self.applies.run(facts) if self.applies else True
        return marks.NOT_APPLICABLE if applicable is False else self.settle(facts, applicable, self.complies(facts))

    def settle(self, facts: Facts, applicable: Truth, complies: Truth | None) -> str:
        """The mark of a rule that applies, or may."""
        exempt = complies is True or (self.exception.run(facts) if self.exception else False)
        if applicable is not True:
            mark = marks.MET_IF_APPLICABLE if exempt is True else marks.UNKNOWN
        elif exempt is True:
            mark = marks.MET if complies is True else marks.EXCEPTED
        elif complies is None:
            mark = marks.UNJUDGED
        else:
            mark = marks.BROKEN if complies is False and exempt is False else marks.UNKNOWN
        return self.cased(mark)

    def doubts(self, facts: Facts, mark: str) -> Unknown:
        """What stands between an unsettled mark and a settled one."""
        harmless = mark.upper() == marks.MET_IF_APPLICABLE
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
        table = self.rule.table
        if name not in self.rule.let and not (table and name in table.outputs):
            return None
        if name not in self.values:
            if name in self._pending:
                raise BadInput(f"{name} is defined in terms of itself.")
            self._pending.add(name)
            if table and self.grid and name in table.outputs:
                with _place("table.inputs"):
                    inputs = list(map(self._compiler.compile, table.inputs, self.grid.kinds))
                self.values[name] = self.grid.output(table.outputs.index(name), inputs)
            else:
                with _place(f"let.{name}"):
                    self.values[name] = self._compiler.compile(self.rule.let[name])
        return named(name, self.values[name])


def kinds_of_facts(rules: Iterable[Compiled]) -> dict[str, Kind | None]:
    """Each fact that they read, with its type where they imply just one."""
    kinds: dict[str, set[Kind]] = {}
    for rule in rules:
        for name, implied in rule.facts.items():
            kinds.setdefault(name, set()).update(implied)
    return {name: each.pop() if len(each) == 1 else None for name, each in kinds.items()}


def _defined(values: list[Node]) -> Node:
    """A table that only informs has done its job once its values are known."""

    def run(facts: Facts) -> bool | Unknown:
        found = [value.run(facts) for value in values]
        return doubt(found) if Unknown in map(type, found) else True

    return Node(run, lambda _: "", "boolean")
