"""The long soak: python -m tests.soak [--minutes 10] [--seed 1] [--models local] [--disk DIR]"""

import argparse
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

from tests.soak.soak import Soak

MAX_DISK_BYTES = 4 * 2**30
KILLING_SHARE = 0.4
"""Of the run. One process lives through the rest, so that a leak would show."""
MAX_GROWTH = 1.1


def small_disk(text):
    if not Path(text).is_mount() or shutil.disk_usage(text).total > MAX_DISK_BYTES:
        raise argparse.ArgumentTypeError("it will be filled, so it must be a file system of its own, of at most 4 GiB")
    return text


def run(soak, seconds, chance, fill):
    """Gives what the last process used after each round of faults."""
    lasting = [partial(soak.failing, 10), partial(soak.full_disk, 2), soak.overload]
    kills = [partial(soak.kill, moment) for moment in ("now", "before", "after")]
    kills.append(partial(soak.full_disk, 1, kill=True))
    if fill:
        lasting.append(partial(soak.full_disk, 4, fill=True))
        kills.append(partial(soak.full_disk, 1, fill=True, kill=True))
    start, usage = time.monotonic(), []
    for phase in cycle(chance.sample(lasting + kills, len(lasting + kills))):
        phase()
        soak.calm(chance.uniform(0, 2), ["ask", "evaluate"])
        if time.monotonic() > start + KILLING_SHARE * seconds:
            break
    while time.monotonic() < start + seconds:
        for phase in chance.sample(lasting, len(lasting)):
            phase()
        soak.calm(2)
        usage.append(used := soak.server.usage())
        print(
            "At {:3.0f} s: {:.0f} MiB, {:,} objects, {} threads, {} open files".format(time.monotonic() - start, *used),
            flush=True,
        )
    return usage


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--disk", type=small_disk, help="a small tmpfs to hold the store, which is also filled")
    parser.add_argument("--models", choices=("local", "none"), default="local")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.disk) as folder:
        soak = Soak(Path(folder), options.seed, options.models)
        with soak.load():
            usage = run(soak, 60 * options.minutes, random.Random(options.seed), bool(options.disk))
        problems = soak.problems()
    told = soak.told
    decisions = Counter(reply["decision"]["decision_type"] for *_, reply in told.acknowledged["ask"])
    decisions.update(reply["verdict"] for *_, reply in told.acknowledged["evaluate"])
    acknowledged = {kind: len(each) for kind, each in told.acknowledged.items()}
    tables = {"Faults": soak.faults, "Outcomes": told.outcomes, "Acknowledged": acknowledged, "Decisions": decisions}
    for title, counts in tables.items():
        print(title, *(f"{number:9,} {name}" for name, number in sorted(counts.items())), sep="\n")
    print(f"The slowest request took {told.slowest:.1f} s.")
    # The first third is for pools and caches to fill. The rules' history grows throughout, and is held in memory.
    if third := len(usage) // 3:
        middle, last = (median(each.mebibytes for each in part) for part in (usage[third:-third], usage[-third:]))
        if last > MAX_GROWTH * middle:
            problems.append(f"Memory grew from {middle:.0f} to {last:.0f} MiB.")
    print(*problems[:50], f"{len(problems):,} problems.", sep="\n")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
