"""What is likely to be a mistake in a rule, though it runs."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from konkyo.contract.rules import Finding
from konkyo.rules.bands import Band
from konkyo.rules.compiled import Compiled
from konkyo.rules.lookup import Grid, Test
from konkyo.rules.values import KINDS, shown


def lint(compiled: Compiled) -> Iterator[Finding]:
    yield from slips(compiled)
    if compiled.grid and (table := compiled.rule.table):
        for column, name in enumerate(table.inputs):
            for gap in dict.fromkeys(_gaps(compiled.grid, column)):
                yield Finding(rule_id=compiled.rule.id, check="gap", message=f"no row covers {name} {gap}")


def slips(compiled: Compiled) -> Iterator[Finding]:
    """All but the gaps, which may be meant."""
    rule, grid = compiled.rule, compiled.grid
    given = {name for example in rule.examples for name in example.data}
    for fact, sign, name in dict.fromkeys(compiled.bare_names):
        usual = sign in ("!=", "not in") and name not in (rule.applies_when or "")
        if not (usual or name in given or compiled.facts[name]):
            message = f'{fact} is compared with a fact named {name}. Write "{name}" for text, or else fact("{name}")'
            yield Finding(rule_id=rule.id, check="name", message=message)
    if grid is None or rule.table is None:
        return
    for name, column in zip(
        rule.table.outputs, zip(*grid.outputs, *filter(None, [grid.otherwise]), strict=True), strict=True
    ):
        if len(kinds := {KINDS[type(cell)]: cell for cell in column if cell is not None}) > 1:
            mixed = " and ".join(f"{kind} ({shown(cell)})" for kind, cell in kinds.items())
            message = f"the column of {name} mixes {mixed}. Write an amount in digits, with no words"
            yield Finding(rule_id=rule.id, check="type", message=message, blocks=True)
    for first, second in _overlaps(grid):
        disagree = grid.outputs[first] != grid.outputs[second]
        message = f"rows {first + 1} and {second + 1} overlap" + ", so a case in both gets no value" * disagree
        yield Finding(rule_id=rule.id, check="overlap", message=message, blocks=disagree)


def _overlaps(grid: Grid) -> Iterator[tuple[int, int]]:
    """Rows are compared only where they meet in the column that tells most of them apart."""
    column = max(zip(*grid.tests, strict=True), key=lambda tests: len(set(tests)))
    reaching: list[tuple[Band, int]] = []
    seen = set()
    for band, row in sorted(
        ((band, row) for row, test in enumerate(column) for band in _bands(test)), key=lambda each: _start(each[0])
    ):
        reaching = [(earlier, other) for earlier, other in reaching if not earlier.shared(band).empty]
        for _, other in reaching:
            pair = min(row, other), max(row, other)
            if row != other and pair not in seen and all(map(_meet, grid.tests[row], grid.tests[other])):
                seen.add(pair)
                yield pair
        reaching.append((band, row))


def _start(band: Band) -> tuple[object, ...]:
    return band.low is not None, band.low, not band.low_included


def _bands(test: Test) -> list[Band]:
    return [part if isinstance(part, Band) else Band(part, True, part, True) for part in test] or [Band()]


def _meet(this: Test, that: Test) -> bool:
    return any(not one.shared(other).empty for one in _bands(this) for other in _bands(that))


def _gaps(grid: Grid, column: int) -> Iterator[Band]:
    """Between the rows that can hold at once on the other inputs. What lies outside them all is not a gap."""
    if not any(isinstance(part, Band) for tests in grid.tests for part in tests[column]):
        return
    rows = [(tests[column], tests[:column] + tests[column + 1 :]) for tests in grid.tests]
    for others in dict.fromkeys(rest for _, rest in rows):
        yield from _between([band for test, rest in rows if all(map(_meet, others, rest)) for band in _bands(test)])


def _between(bands: Sequence[Band]) -> Iterator[Band]:
    reach, *rest = sorted(bands, key=_start)
    for band in rest:
        if reach.high is None:
            return
        gap = Band(reach.high, not reach.high_included, band.low, not band.low_included)
        if band.low is not None and not gap.empty and not _consecutive(reach, band):
            yield gap
        if band.high is None or (band.high, band.high_included) > (reach.high, reach.high_included):
            reach = band


def _consecutive(below: Band, above: Band) -> bool:
    """Nothing lies between one day and the next; nor between 4 and 5, where single values show that they are counts."""
    if not (below.high_included and above.low_included):
        return False
    if isinstance(above.low, date):
        return bool(above.low - below.high == timedelta(days=1))
    return bool(above.low - below.high == 1 and (below.low == below.high or above.low == above.high))
