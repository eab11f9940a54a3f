"""A rule as its owner enters it. Stored rules are not read this way again, so they run as they always did."""

import re
from decimal import Decimal
from typing import Any

from konkyo.base.errors import BadInput
from konkyo.base.exact import number
from konkyo.base.text import tidy
from konkyo.contract.rule_definition import Lookup, Rule
from konkyo.rules.cells import currency, read_cell, truth
from konkyo.rules.compiled import Compiled

MAX_AMOUNT_CHARS = 60

_GROUPED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


def entered(rule: Rule) -> Compiled:
    compiled = Compiled(rule.model_copy(update={"table": _with_amounts(rule.table)}) if rule.table else rule)
    for fact, _, name in compiled.bare_names:
        if not (name.isascii() and len(name) == 1) and (said := truth(name)) is not None:
            word = str(said).lower()
            raise BadInput(f'{name} would be read as a fact. Write {fact} == {word}, or for text {fact} == "{name}".')
    return compiled


def _with_amounts(table: Lookup) -> Lookup:
    """¥12,000 is a number, as it is in a sheet of cases."""
    signs: dict[int, str] = {}

    def read(column: int, cell: Any) -> Any:
        if isinstance(cell, list):
            return [read(column, each) for each in cell]
        if not isinstance(cell, str) or len(cell) > MAX_AMOUNT_CHARS:
            return cell
        if (sign := currency(cell)) and signs.setdefault(column, sign) != sign:
            raise BadInput(f"table: column {column + 1} mixes {signs[column]} and {sign}. Write it in one currency.")
        amount = read_cell(cell, "number", marks_vary=False) if sign or _GROUPED.fullmatch(tidy(cell)) else cell
        try:
            return number(amount) if isinstance(amount, Decimal) else cell
        except ValueError as error:
            raise BadInput(f"table: {error}.") from None

    rows = [[read(*each) for each in enumerate(row)] for row in table.rows]
    otherwise = table.otherwise and [read(*each) for each in enumerate(table.otherwise, len(table.inputs))]
    return table.model_copy(update={"rows": rows, "otherwise": otherwise})
