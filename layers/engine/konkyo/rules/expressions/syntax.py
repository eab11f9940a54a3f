"""An expression's text, its syntax tree, and errors that point at a place in it."""

import ast
import re
from decimal import Decimal

from konkyo.base.errors import BadInput
from konkyo.base.exact import number
from konkyo.base.text import tidy

MAX_CHARS = 4000
UNREADABLE = 'it cannot be read. Write it as in amount <= 5000 and category == "meal", with text in quotes'

_SIGNS = {"≤": "<=", "≦": "<=", "≥": ">=", "≧": ">=", "≠": "!=", "×": "*", "÷": "/", "−": "-"}
_QUOTED_OR_SIGN = re.compile(rf"""("[^"]*"|'[^']*')|[“「]([^“「”」"]*)[”」]|([{"".join(_SIGNS)}])""")
_HINTS = (
    (r"[¥$€£\\] ?\d", "write an amount as plain digits, as in amount <= 5000"),
    (r"\d ?% ?(\)|$|and\b|or\b)", "write a percentage as a plain number, such as 10 or 0.1, as the fact is given"),
    (r"&&|\|\||!(?!=)|\b(AND|OR|NOT)\b", "write and, or, not"),
    (r"(?<![=!<>])=(?!=)|===|<>", "compare with ==, !=, <= or >="),
    (r"\d{4}[-/]\d", 'put a date in quotes, as in "2025-04-01"'),
    (r"\b\d+[^\W\d]", 'write a number without its unit, and a name that begins with a digit as fact("36協定")'),
)


class Syntax:
    def __init__(self, source: str) -> None:
        if len(source) > MAX_CHARS:
            raise BadInput(f"an expression may have at most {MAX_CHARS:,} characters.")
        text = _QUOTED_OR_SIGN.sub(_plain, tidy(source)).strip().replace("\r", "")
        # The brackets let an expression run over several lines.
        wrapped = f"(\n{text}\n)"
        self._lines = wrapped.split("\n")
        try:
            self.tree = ast.parse(wrapped, mode="eval").body
        except SyntaxError as error:
            hint = next((hint for pattern, hint in _HINTS if re.search(pattern, text)), UNREADABLE)
            line, column = error.lineno or 0, error.offset or 1
            if not 1 < line < len(self._lines):
                line, column = len(self._lines) - 1, len(self._lines[-2]) + 1
            raise self._error(line, column, hint) from None
        except (ValueError, RecursionError, MemoryError):
            raise BadInput("the expression cannot be read.") from None

    def text_of(self, node: ast.expr) -> str:
        end = node.end_col_offset if node.lineno == node.end_lineno else None
        return self._lines[node.lineno - 1].encode()[node.col_offset : end].decode()

    def number_of(self, node: ast.expr) -> int | Decimal:
        """From the digits as written, since Python has already rounded them to a float."""
        try:
            return number(Decimal(self.text_of(node)))
        except (ValueError, ArithmeticError):
            raise self.error(node, "this number is too long, or is not in decimal") from None

    def error(self, node: ast.expr, problem: str) -> BadInput:
        line = max(2, node.lineno)
        return self._error(line, len(self._lines[line - 1].encode()[: node.col_offset].decode()) + 1, problem)

    def _error(self, line: int, column: int, problem: str) -> BadInput:
        place = f"line {line - 1}, column {column}" if len(self._lines) > 3 else f"column {column}"
        return BadInput(f"{place} of `{self._lines[line - 1][:200]}`: {problem}.")


def _plain(found: re.Match[str]) -> str:
    return found[1] or (_SIGNS[found[3]] if found[3] else f'"{found[2]}"')
