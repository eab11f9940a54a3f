"""What audiences cost a question: python -m tests.benchmarks.audiences [--models]

Two stores hold the same 10,000 passages, one of them in 50 audiences. Each question is put to both in turn.
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from tests.audiences.support import ask, load, person

PASSAGES, AUDIENCES, QUESTIONS = 10_000, 50, 150
GROUPS = [f"group-{number}" for number in range(AUDIENCES)]


def main():
    rng, config = random.Random(0), Config.checked({} if "--models" in sys.argv else {"models": "none"})
    words = ["".join(rng.choices("bdfgklmnprstvz", k=1) + rng.choices("aeioulnrst", k=5)) for _ in range(1500)]
    things = [" ".join(rng.sample(words, 2)) for _ in range(PASSAGES)]
    rows = [f"{at},The allowance for a {thing} is {at} dollars a month." for at, thing in enumerate(things)]
    shut = [f"{row},{GROUPS[at % AUDIENCES]}" for at, row in enumerate(rows)]
    with (
        tempfile.TemporaryDirectory() as folder,
        open_service(Path(folder, "open"), config) as plain,
        open_service(Path(folder, "shut"), config) as divided,
    ):
        load(plain, {"facts.csv": "\n".join(["id,content", *rows])})
        load(divided, {"facts.csv": "\n".join(["id,content,audience", *shut])})
        askers = {
            "no audiences": (plain, person("sam")),
            "in 3 of 50": (divided, person("sam", groups=GROUPS[:3])),
            "in all 50": (divided, person("sam", groups=GROUPS)),
        }
        seconds = {name: [] for name in askers}
        for at in rng.sample(range(0, PASSAGES, AUDIENCES), QUESTIONS):
            for name, (service, asker) in rng.sample(sorted(askers.items()), len(askers)):
                began = time.process_time()
                answer = ask(service, asker, f"What is the allowance for a {things[at]}?")
                seconds[name].append(time.process_time() - began)
                assert answer.evidence
    for name, taken in seconds.items():
        median = statistics.median(taken)
        print(f"{name}: {median * 1000:.1f} ms of CPU, {median / statistics.median(seconds['no audiences']) - 1:+.1%}")


if __name__ == "__main__":
    main()
