"""Every feature through every interface, at the usual size and at ten times that, as a Markdown table."""

import argparse
import re
import statistics
import sys
import tempfile
import time
import traceback
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.features import GROUPS, HELP, Feature
from tests.benchmarks.inputs import Size
from tests.benchmarks.interfaces import AWS, INTERFACES, Interface, stack
from tests.benchmarks.scene import Scene

ENOUGH_SECONDS = 0.25
SLOW_SECONDS = 1.5
WORST = 5
LONG_MS = 5000


class Timing(NamedTuple):
    row: str
    feature: Feature
    interface: Interface
    size: Size
    ms: float | None
    """None if it failed."""
    megabytes: int

    @property
    def aim(self):
        if self.interface.floor is None:
            return None
        return self.feature.aim if self.feature is HELP else max(self.feature.aim, self.interface.floor)

    @property
    def share(self):
        return self.ms / self.aim if self.ms and self.aim else 0

    def __str__(self):
        return "failed" if self.ms is None else f"**{figure(self.ms)}**" if self.share > 1 else figure(self.ms)


def figure(ms):
    return f"{ms:.1f}" if ms < 9.95 else f"{ms:,.0f}"


def measure(prepare, feature):
    """The median, in milliseconds. The cold first run counts only for a long feature that is too slow to repeat."""
    times = []
    while True:
        work = prepare()
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
        if isinstance(result, ExitStack):
            result.close()
        if len(times) == 1:
            start = time.perf_counter()
        enough = len(times) >= feature.runs and time.perf_counter() - start > ENOUGH_SECONDS
        slow = times[-1] > SLOW_SECONDS and (len(times) > 1 or feature.aim >= LONG_MS)
        if slow or enough or len(times) >= feature.most_runs:
            return 1000 * statistics.median(times[1:] or times)


def row_of(models, feature):
    return feature.name if models == "none" else f"With models: {feature.name[0].lower()}{feature.name[1:]}"


def through(interface, scene, features, *arguments):
    if not (features := list(filter(interface.carries, features))):
        return
    with interface.open(scene, *arguments) as opened, scene.kept:
        for feature in features:
            row, ms, opened.peak_megabytes, start = row_of(scene.models, feature), None, 0, time.perf_counter()
            try:
                ms = measure(lambda feature=feature: interface.prepare(feature, opened), feature)
            except Exception:
                traceback.print_exc(limit=-2)
            timing = Timing(row, feature, interface, scene.size, ms, opened.peak_megabytes)
            spent = time.perf_counter() - start
            print(f"{spent:5.1f} s  {interface.name}, {scene.size.times:g}x, {row}: {timing}", file=sys.stderr)
            yield timing


def timings(sizes, interfaces, groups, scratch):
    local = [each for each in interfaces if each is not AWS]
    for size in sizes if local else ():
        for models in dict(groups):
            with size.store(models) as data:
                for features in (features for used, features in groups if used == models):
                    for interface in local:
                        yield from through(interface, Scene(size, models, scratch, data), features)
    if AWS in interfaces:
        features = [feature for models, features in groups if models == "none" for feature in features]
        with stack() as deployed:
            for size in sizes:
                yield from through(AWS, Scene(size, "none", scratch), features, deployed)


def report(found, interfaces, groups):
    def line(*cells):
        print("|", " | ".join(cells), "|")

    line("Feature", "Aim", *(each.name for each in interfaces))
    line("---", *["--:"] * (len(interfaces) + 1))
    for row, feature in ((row_of(models, each), each) for models, features in groups for each in features):
        if own := [each for each in found if each.row == row]:
            cells = (" / ".join(str(each) for each in own if each.interface is way) for way in interfaces)
            line(row, f"{feature.aim:,}", *cells)
    print("\nThe worst five, by time over aim:\n")
    by_row = {each.row: each for each in sorted(found, key=lambda each: each.share) if each.share}
    for place, each in enumerate(sorted(by_row.values(), key=lambda each: -each.share)[:WORST], 1):
        where = f"{each.interface.name}, size ×{each.size.times:g}"
        print(f"{place}. {each.row} ({where}): {figure(each.ms)} ms, {each.share:.1f} times the aim of {each.aim:,}")
    peaks = defaultdict(list)
    for each in found:
        if each.megabytes and each.feature.aim >= LONG_MS:
            peaks[each.row].append(str(each.megabytes))
    if peaks:
        print("\nPeak memory of the long commands, in MiB:\n")
        print("\n".join(f"- {row}: {' / '.join(megabytes)}" for row, megabytes in peaks.items()))


def main():
    names = [each.name for each in INTERFACES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=float, nargs="+", default=[1, 10], help="multiples of the usual size")
    parser.add_argument("--through", nargs="+", choices=names, default=names)
    parser.add_argument("--rows", default="", metavar="PATTERN", help="a regular expression")
    options = parser.parse_args()
    interfaces = [each for each in INTERFACES if each.name in options.through and each.present]
    if absent := [each.name for each in INTERFACES if each.name in options.through and not each.present]:
        print(f"Left out, for want of Chromium or the stack's tools: {', '.join(absent)}", file=sys.stderr)
    groups = [
        (models, chosen)
        for models, features in GROUPS
        if (chosen := [each for each in features if re.search(options.rows, row_of(models, each))])
    ]
    found = []
    try:
        with tempfile.TemporaryDirectory() as scratch:
            found.extend(timings([Size(times) for times in options.sizes], interfaces, groups, Path(scratch)))
    finally:
        # What was timed before an interruption is still worth having.
        report(found, interfaces, groups)
    if any(each.ms is None for each in found):
        raise SystemExit("Some timings failed.")


if __name__ == "__main__":
    main()
