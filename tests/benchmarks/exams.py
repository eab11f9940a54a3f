"""Konkyo and the peer, side by side on every exam and by kind of question, then Konkyo on FAQ matching.

Konkyo sits each exam with coefficients that were fitted without it (fitting/left_out).
"""

import argparse
import json
import os
import platform
import random
import runpy
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from konkyo.cli.output import say_table
from konkyo.contract.shares import Share
from konkyo.pipeline.config import Config
from konkyo.policy.confidence import Policy
from konkyo.sdk.embedded import open_service
from konkyo.service.calibration import Recalibration
from tests.benchmarks import exams_faq
from tests.benchmarks.exams_peer import peer
from tests.support import ROOT, server

SHARED = ROOT.parent / "shared"
EXAMS = ("office", "handbook_en", "handbook_ja", "rules_en", "childcare_ja", "wiki_en", "wiki_ja")
HEADER = ("exam", "system", "found", "asserted", "wrong_asserts", "helped", "wrong_hedges", "chars", "ms", "q/s", "MB")
CLIENTS, EACH = 16, 4


@contextmanager
def konkyo(exam, models):
    policy = Policy.model_validate_json((ROOT / "fitting" / "left_out" / f"{exam}.json").read_bytes())
    with tempfile.TemporaryDirectory() as data:
        with open_service(Path(data), Config.checked({"models": "none"})) as service:
            service.engine.policies.amend(Recalibration(calibration=policy), "benchmark")
        with server(data, "--knowledge", SHARED / "exams" / exam / "knowledge", "--models", models) as (process, http):
            yield process, str(http.base_url).rstrip("/")


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) // 1024 if status.exists() else "n/a"


def processor():
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    name = next(
        (line.partition(": ")[2] for line in text.splitlines() if line.startswith("model name")), platform.machine()
    )
    return f"{os.cpu_count()} x {name}, {'with' if 'vnni' in text else 'without'} VNNI"


def questions_a_second(scorer, questions, url):
    """With many clients at once, each of which waits for its answer before it asks again."""
    chosen = random.Random(0).choices([each for each in questions if not each.get("after")], k=CLIENTS * EACH)
    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(lambda client: scorer["sit"](chosen[client::CLIENTS], url), range(CLIENTS)))
    return len(chosen) / (time.perf_counter() - start)


def sit(scorer, system, questions, *, serial):
    """A `serial` server takes one request at a time and drops a crowd's connections, so one client gets its rate."""
    with system as (process, url):
        start = time.perf_counter()
        marks = scorer["sit"](questions, url)
        alone, memory = len(questions) / (time.perf_counter() - start), peak_megabytes(process)
        rate = alone if serial else questions_a_second(scorer, questions, url)
    figures = scorer["figures"](marks)
    for kind, line in scorer["by_kind"](marks).items():
        print(f"{kind:>10}: {line}")
    answerable = [mark for mark in marks if mark.answerable]
    return (
        Share.among([mark.found for mark in answerable]),
        Share.among([mark.right and mark.decision == "assert" for mark in answerable]),
        Share.among([not mark.right for mark in marks if mark.decision == "assert"]),
        Share.among([mark.right and mark.decision in ("assert", "hedge") for mark in answerable]),
        Share.among([not mark.right for mark in marks if mark.decision == "hedge"]),
        round(figures["median_chars"]),
        round(figures["median_ms"]),
        round(rate, 2),
        memory,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exams", nargs="*", choices=EXAMS, default=EXAMS)
    parser.add_argument("--systems", nargs="*", choices=["konkyo", "none", "peer"], default=["konkyo", "none", "peer"])
    parser.add_argument("--every", type=int, default=1, metavar="N", help="ask every Nth question only")
    parser.add_argument("--no-faq", action="store_true")
    options = parser.parse_args()
    if not (SHARED / "exams").is_dir():
        raise SystemExit(f"The exams are not in {SHARED}.")
    scorer = runpy.run_path(str(SHARED / "tools" / "score_exam.py"))
    print(processor())
    rows = []
    for exam in options.exams:
        folder = SHARED / "exams" / exam
        questions = scorer["read_questions"](folder)[:: options.every]
        systems = [("konkyo", konkyo(exam, "local")), ("none", konkyo(exam, "none"))]
        if exam != "wiki_en":
            systems.append(("peer", peer(folder / "knowledge", reader=False)))
        if exam.endswith("_en"):
            systems.append(("peer --reader", peer(folder / "knowledge", reader=True)))
        for name, system in systems:
            if name.split()[0] in options.systems:
                is_peer = name.startswith("peer")
                # The peer keeps no conversation.
                asked = [each | {"after": []} for each in questions] if is_peer else questions
                rows.append((exam, name, *sit(scorer, system, asked, serial=is_peer)))
                print(json.dumps(dict(zip(HEADER, map(str, rows[-1]), strict=True))), flush=True)
    say_table(HEADER, rows)
    if not options.no_faq:
        print()
        say_table(exams_faq.HEADER, exams_faq.rows(SHARED / "data", options.every))


if __name__ == "__main__":
    main()
