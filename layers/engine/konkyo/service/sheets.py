"""Checking a sheet of subjects, and writing its result as a file."""

from functools import partial
from pathlib import PurePosixPath

from konkyo.base import clock
from konkyo.base.errors import TooLarge
from konkyo.base.text import language_of
from konkyo.contract.evaluating import Subject
from konkyo.contract.knowledge import File
from konkyo.contract.sheets import CHECK_SHEET, WRITE_SHEET, CheckedRow, CheckedSheet, SheetCheck, SheetOrder
from konkyo.service.core import Call, handles
from konkyo.service.submission import request_for


@handles(CHECK_SHEET)
def check_sheet(call: Call, given: SheetCheck) -> CheckedSheet:
    from konkyo.pipeline.batch import Batch
    from konkyo.rules.batches import read_sheet
    from konkyo.rules.results.rows import Describer, unchecked

    version = call.engine.register("rules").version()
    header, items = read_sheet(given, call.engine.rules.open(version).select(None, None).kinds())
    if (most := call.service.sheet_rows) and len(items) > most:
        raise TooLarge(f"This deployment checks at most {most:,} rows at a time. Split the file.")
    language = given.language or language_of(" ".join(header))
    readable = [(item, item.subject) for item in items if isinstance(item.subject, Subject)]
    describer, rows = Describer(language), []
    outcomes = iter(
        Batch(
            call.engine,
            [subject for _, subject in readable],
            partial(request_for, call),
            lambda at, checked: describer.row(readable[at][0], *checked),
            books=call.caller.may("book"),
        )
    )
    for item in items:
        outcome = next(outcomes) if isinstance(item.subject, Subject) else item.subject
        rows.append(outcome if isinstance(outcome, CheckedRow) else unchecked(item, outcome))
        if len(rows) % 100 == 0:
            call.progress("Checking rows", len(rows), len(items))
    return CheckedSheet(
        name=given.file.name if given.file else "",
        time=clock.now().astimezone(call.engine.register("rules").time_zone()),
        by=call.caller.name,
        language=language,
        rules_version=describer.version or version,
        header=header,
        rules=describer.rules,
        rows=rows,
    )


@handles(WRITE_SHEET)
def write_sheet(call: Call, order: SheetOrder) -> File:
    from konkyo.rules.results.columns import as_csv
    from konkyo.rules.results.workbook import as_workbook

    name = f"{PurePosixPath(order.sheet.name).stem[:200] or 'case'}-checked.{order.suffix}"
    return File(name=name, data=(as_csv if order.suffix == "csv" else as_workbook)(order.sheet))
