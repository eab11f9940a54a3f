"""The columns that follow the clerk's own, and the CSV that holds them."""

import csv
import io
import re

from konkyo.base.spreadsheets import ENCODING, inert
from konkyo.base.text import Language
from konkyo.contract.sheets import CheckedRow, CheckedSheet

HEADINGS = {
    "verdict": ("Verdict", "判定"),
    "rule": ("Rule", "ルール"),
    "source": ("Source", "根拠"),
    "reason": ("Why", "理由"),
    "missing": ("Missing or unusable", "不足・不備"),
    "warnings": ("Warnings", "警告"),
    "override": ("Settled by a person", "担当者の判断"),
    "row": ("Row", "元の行"),
    "trace_id": ("Trace", "トレース"),
}
"""CSV has the keys, for programs. A workbook has the words."""
PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,10})(\.[0-9]{0,3}[1-9])?")
"""One that a spreadsheet shows just as it is written."""


def in_language(words: tuple[str, str], language: Language) -> str:
    return words[language == "ja"]


def reasons(row: CheckedRow) -> list[str]:
    return [*(f"{each.rule_id}: {each.sentence}" for each in row.problems), *row.notes]


def verdict_code(row: CheckedRow) -> str:
    return row.standing + " (advisory)" * row.advisory


def result_cells(sheet: CheckedSheet, row: CheckedRow) -> dict[str, str]:
    wordings = [(each.rule_id, sheet.rules[each.rule_id]) for each in row.problems if each.rule_id in sheet.rules]
    override = row.override if row.standing != row.outcome else None
    return {
        "verdict": verdict_code(row),
        "rule": "\n".join(f"{rule_id}: {each.statement}" for rule_id, each in wordings),
        "source": "\n".join(f"{rule_id}: {each.source}" for rule_id, each in wordings if each.source),
        "reason": "\n".join(reasons(row)),
        "missing": ", ".join(row.missing),
        "warnings": ", ".join(each.rule_id for each in row.problems if each.warning),
        "override": f"{override.reason} ({override.by}, {override.time[:10]})" if override else "",
        "row": str(row.row),
        "trace_id": row.trace_id or "",
    }


def own_cells(sheet: CheckedSheet, row: CheckedRow) -> tuple[str, ...]:
    """As many as the header has. The last takes in any that a ragged row has beyond it."""
    if (width := len(sheet.header)) == len(row.cells) or not width:
        return row.cells[:width]
    return (*(row.cells + ("",) * width)[: width - 1], ", ".join(row.cells[width - 1 :]))


def as_csv(sheet: CheckedSheet) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow((*map(inert, sheet.header), *HEADINGS))
    for row in sheet.rows:
        cells = (*own_cells(sheet, row), *result_cells(sheet, row).values())
        writer.writerow([cell if not cell or PLAIN_NUMBER.fullmatch(cell) else inert(cell) for cell in cells])
    return text.getvalue().encode(ENCODING)
