from konkyo.contract.audit import VERIFY
from tests.benchmarks import inputs
from tests.benchmarks.features import GROUPS, HELP, QUESTION
from tests.benchmarks.interfaces import AWS, INTERFACES
from tests.benchmarks.scene import Scene
from tests.benchmarks.timings import Timing, report

IN_PROCESS, HTTP, CLI, *_ = INTERFACES


def test_every_row_runs_in_process_on_a_log_that_verifies(tmp_path, monkeypatch):
    monkeypatch.setattr(inputs, "cache_folder", lambda: tmp_path)
    size = inputs.Size(0.01)
    features = [each for models, group in GROUPS if models == "none" for each in group if IN_PROCESS.carries(each)]
    with size.store("none") as data, IN_PROCESS.open(Scene(size, "none", tmp_path, data)) as scene, scene.kept:
        for feature in features:
            IN_PROCESS.prepare(feature, scene)()
        verified = scene.call(VERIFY)
    assert (verified.problems, verified.records > size.records) == ([], True)


def test_a_miss_is_judged_by_the_aim_of_its_row_and_column_and_ranked_by_its_share(capsys):
    found = [
        Timing(feature.name, feature, interface, inputs.Size(1), ms, 0)
        for feature, interface, ms in ((QUESTION, IN_PROCESS, 4), (QUESTION, HTTP, 12), (QUESTION, AWS, 900))
    ]
    found.append(Timing(HELP.name, HELP, CLI, inputs.Size(1), 300, 0))
    report(found, [IN_PROCESS, HTTP, CLI, AWS], [("none", [QUESTION, HELP])])
    lines = capsys.readouterr().out.splitlines()
    assert lines[2:4] == ["| Question | 3 | **4.0** | 12 |  | 900 |", "| `konkyo --help` | 150 |  |  | **300** |  |"]
    assert [line.partition(" (")[0] for line in lines[-2:]] == ["1. `konkyo --help`", "2. Question"]
