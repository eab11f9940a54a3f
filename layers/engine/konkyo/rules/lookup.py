"""A definitional rule's table. Every row is tried, so their order never decides."""

import re
from collections.abc import Sequence
from typing import Any

from konkyo.base.errors import BadInput
from konkyo.contract.rule_definition import Kind, Lookup
from konkyo.rules.bands import Band
from konkyo.rules.expressions.arithmetic import day_of
from konkyo.rules.expressions.nodes import Node, size_of
from konkyo.rules.values import KINDS, Facts, Text, Unknown, doubt, shown, spend, typed

ANY = ("any", "*", "-")

Test = tuple[Any, ...]
"""Values and bands, one of which must hold. None at all is anything."""


class Grid:
    def __init__(self, table: Lookup) -> None:
        width = len(table.inputs)
        self.tests: list[tuple[Test, ...]] = []
        self.outputs: list[list[Any]] = []
        for number, row in enumerate(table.rows, 1):
            try:
                if len(row) != width + len(table.outputs):
                    raise BadInput(f"it has {len(row)} cells for {width} inputs and {len(table.outputs)} outputs.")
                self.tests.append(tuple(map(_test, row[:width])))
            except BadInput as error:
                raise BadInput(f"row {number}: {error.message}") from None
            self.outputs.append(typed(row[width:]))
        if table.otherwise is not None and len(table.otherwise) != len(table.outputs):
            raise BadInput("otherwise: give one value for each output.")
        self.otherwise: list[Any] | None = typed(table.otherwise)
        self.kinds = [self._kind(column, name) for column, name in enumerate(table.inputs)]

    def texts(self) -> list[frozenset[Text]]:
        """Those that each input's column names."""
        columns = zip(*self.tests, strict=True)
        return [frozenset(part for test in column for part in test if type(part) is Text) for column in columns]

    def output(self, column: int, inputs: Sequence[Node]) -> Node:
        def run(facts: Facts) -> Any:
            return self._find(column, [each.run(facts) for each in inputs], facts)

        def show(facts: Facts) -> str:
            return f"table({', '.join(each.worked(facts) for each in inputs)})"

        kinds = {KINDS[type(row[column])] for row in (*self.outputs, self.otherwise) if row and row[column] is not None}
        return Node(run, show, kinds.pop() if len(kinds) == 1 else None, size_of(*inputs), compound=True)

    def _find(self, column: int, values: list[Any], facts: Facts) -> Any:
        spend(facts, len(self.tests) // 16)
        values = [day_of(value) for value in values]
        found: list[Any] = []
        open_questions: list[tuple[Any, Unknown]] = []
        for tests, outputs in zip(self.tests, self.outputs, strict=True):
            asked = [(test, value) for test, value in zip(tests, values, strict=True) if test]
            if all(type(value) is Unknown or _passes(test, value) for test, value in asked):
                if unknown := [value for _, value in asked if type(value) is Unknown]:
                    open_questions.append((outputs[column], doubt(unknown)))
                else:
                    found.append(outputs[column])
        if not found and self.otherwise is not None:
            found.append(self.otherwise[column])
        if any(output != found[0] for output in found):
            return Unknown(notes=(f"rows of the table disagree on {shown(values)}",))
        if unsettled := [unknown for output, unknown in open_questions if not found or output != found[0]]:
            return doubt(unsettled)
        if not found or found[0] is None:
            return Unknown(notes=(f"the table gives no value for {shown(values)}",))
        return found[0]

    def _kind(self, column: int, name: str) -> Kind | None:
        parts = (part for tests in self.tests for part in tests[column])
        kinds = {KINDS[type(part.bound if isinstance(part, Band) else part)] for part in parts}
        if len(kinds) > 1:
            raise BadInput(f"the column of {name} mixes {' and '.join(sorted(kinds))}.")
        return kinds.pop() if kinds else None


def _passes(test: Test, value: Any) -> bool:
    return any(part.holds(value) if type(part) is Band else part == value for part in test)


def _test(cell: Any) -> Test:
    if isinstance(cell, str) and cell.strip().lower() in ANY:
        return ()
    if isinstance(cell, list) and cell:
        return tuple(map(_part, cell))
    if type(whole := _part(cell)) is not Text or cell.startswith("="):
        return (whole,)
    # "Naha, Nago" is either name. It still matches as a whole, for the sake of "Washington, D.C.".
    return tuple(dict.fromkeys((whole, *filter(None, (Text(each.strip()) for each in re.split("[,，、|｜]", cell))))))


def _part(cell: Any) -> Any:
    if isinstance(cell, str) and cell.startswith("="):
        cell = cell[1:].strip()
    elif isinstance(cell, str) and type(typed(cell)) is Text and (band := Band.read(cell)):
        return band
    if (value := typed(cell)) is None or isinstance(value, list | dict):
        raise BadInput('a test is a value, a band such as ">= 4, < 8", a list of these, or any.')
    return day_of(value)
