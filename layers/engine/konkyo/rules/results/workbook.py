"""A checked sheet as an Excel workbook that stands alone: a summary, the rows to attend to, and every row."""

import io
import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

from xlsxwriter import Workbook

from konkyo.contract.sheets import CheckedRow, CheckedSheet
from konkyo.rules.results.columns import HEADINGS, PLAIN_NUMBER, in_language, own_cells, result_cells

WORDS = {
    "summary": ("Summary", "概要"),
    "attention": ("Needs attention", "要対応"),
    "all": ("All rows", "全行"),
    "file": ("File", "ファイル"),
    "time": ("Checked at", "判定日時"),
    "by": ("Checked by", "実行者"),
    "version": ("Rules version", "ルールの版"),
    "rows": ("Rows", "行数"),
    "broken": ("Rows that break it", "違反した行数"),
    "unsettled": ("Rows unsettled", "未確定の行数"),
    "advisory": ("advisory", "参考判定"),
    "advisory means": ("No leave to act, and counted in no total.", "実行の許可ではなく、累計にも含まれません。"),
    "was": ("The rules gave: {}", "ルールの判定: {}"),
}
OUTCOMES = {
    "DENY": ("#FBDCD9", ("Deny", "不許可"), ("A rule forbids this.", "ルールにより認められません。")),
    "NEEDS_CONFIRMATION": (
        "#FFF0C2",
        ("Needs confirmation", "要確認"),
        ("The rules cannot settle this yet.", "ルールだけでは判定できません。"),
    ),
    "ERROR": (
        "#FBDCD9",
        ("Not checked", "未判定"),
        ("The row could not be checked.", "この行は判定できませんでした。"),
    ),
    "NOT_APPLICABLE": (
        "#E8E8E8",
        ("Not applicable", "対象外"),
        ("No rule decides this. That is not approval.", "該当するルールがありません。許可ではありません。"),
    ),
    "ALLOW": ("#DDF2E1", ("Allow", "許可"), ("No binding rule is broken.", "必須のルールへの違反はありません。")),
    "SKIPPED": ("#E8E8E8", ("Skipped", "読み飛ばし"), ("A row of totals or units.", "合計や単位の行です。")),
}
"""Each one's colour, name and meaning, gravest first."""
WIDTHS = {"verdict": 20, "rule": 42, "source": 28, "reason": 52, "override": 24, "row": 8, "trace_id": 38}
OTHER_WIDTH, OWN_WIDTH = 16, 30
LINE_POINTS, MAX_POINTS = 15, 409


def as_workbook(sheet: CheckedSheet) -> bytes:
    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as book:
        writer = _Writer(book, sheet)
        writer.summary()
        troubled = (row for row in sheet.rows if row.needs_attention)
        writer.rows("attention", sorted(troubled, key=lambda row: list(OUTCOMES).index(row.outcome)))
        writer.rows("all", sheet.rows)
    return data.getvalue()


class _Writer:
    def __init__(self, book: Any, sheet: CheckedSheet) -> None:
        self._book = book
        self._sheet = sheet
        plain = {"align": "left", "valign": "top", "text_wrap": True, "bottom": 1, "bottom_color": "#D5DAE1"}
        self._plain = book.add_format(plain)
        self._heading = book.add_format(plain | {"bold": True, "bg_color": "#E3E8EF"})
        self._colours = {name: book.add_format(plain | {"bg_color": each[0]}) for name, each in OUTCOMES.items()}

    def summary(self) -> None:
        sheet, word = self._sheet, self._word
        page, widths = self._page("summary", [44, 26, 20, 44])
        counts = Counter[str](row.standing for row in sheet.rows)
        problems = Counter((each.rule_id, each.status == "broken") for row in sheet.rows for each in row.problems)
        about = {"file": sheet.name, "time": f"{sheet.time:%Y-%m-%d %H:%M %z}", "by": sheet.by}
        about |= {"version": sheet.rules_version[:12], "rows": str(len(sheet.rows))}
        about["attention"] = str(sum(row.needs_attention for row in sheet.rows))
        lines: list[tuple[Any, Sequence[object]]] = [(self._plain, (word(name), text)) for name, text in about.items()]
        lines += [(self._plain, ()), (self._heading, (self._say(HEADINGS["verdict"]), word("rows"), "", ""))]
        for outcome, (_, name, meaning) in OUTCOMES.items():
            lines.append((self._colours[outcome], (self._say(name), counts[outcome], "", self._say(meaning))))
        if advisory := sum(row.advisory for row in sheet.rows):
            lines.append((self._plain, (word("advisory"), advisory, "", word("advisory means"))))
        rule, source = self._say(HEADINGS["rule"]), self._say(HEADINGS["source"])
        lines += [(self._plain, ()), (self._heading, (rule, word("broken"), word("unsettled"), source))]
        for rule_id, each in sheet.rules.items():
            cells = (f"{rule_id}: {each.statement}", problems[rule_id, True], problems[rule_id, False], each.source)
            lines.append((self._plain, cells))
        for number, (look, line) in enumerate(lines):
            _write(page, number, list(map(str, line)), widths, look)

    def rows(self, name: str, rows: Sequence[CheckedRow]) -> None:
        sheet = self._sheet
        own = zip(sheet.header, *(own_cells(sheet, row) for row in sheet.rows[:200]), strict=True)
        fitted = [min(OWN_WIDTH, max(map(_width, column)) + 4) for column in own]
        page, widths = self._page(name, fitted + [WIDTHS.get(key, OTHER_WIDTH) for key in HEADINGS])
        _write(page, 0, [*sheet.header, *map(self._say, HEADINGS.values())], widths, self._heading)
        for number, row in enumerate(rows, 1):
            cells = result_cells(sheet, row)
            cells["verdict"] = self._say(OUTCOMES[row.standing][1]) + f" ({self._word('advisory')})" * row.advisory
            if cells["override"]:
                cells["override"] += "\n" + self._word("was").format(self._say(OUTCOMES[row.outcome][1]))
            _write(page, number, [*own_cells(sheet, row), *cells.values()], widths, self._plain)
            page.write_string(number, len(fitted), cells["verdict"], self._colours[row.standing])
        page.freeze_panes(1, 0)
        page.repeat_rows(0)
        page.autofilter(0, 0, len(rows), len(widths) - 1)

    def _page(self, name: str, widths: list[int]) -> tuple[Any, list[int]]:
        page = self._book.add_worksheet(self._word(name))
        page.set_landscape()
        page.fit_to_pages(1, 0)
        for column, width in enumerate(widths):
            page.set_column(column, column, width)
        return page, widths

    def _word(self, key: str) -> str:
        return self._say(WORDS[key])

    def _say(self, words: tuple[str, str]) -> str:
        return in_language(words, self._sheet.language)


def _write(page: Any, number: int, cells: Sequence[str], widths: Sequence[int], look: Any) -> None:
    """Text is written as text, so no cell is a formula or a link. Programs differ on fitting a row to its text."""
    lines = 1
    for column, (cell, width) in enumerate(zip(cells, widths, strict=False)):
        if PLAIN_NUMBER.fullmatch(cell):
            page.write_number(number, column, float(cell), look)
        elif cell:
            page.write_string(number, column, cell, look)
            lines = max(lines, sum(math.ceil((_width(line) + 1) / (width - 1)) for line in cell.split("\n")))
        else:
            page.write_blank(number, column, None, look)
    if lines > 1:
        page.set_row(number, min(MAX_POINTS, LINE_POINTS * lines + 4))


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)
