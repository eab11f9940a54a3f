"""Fit the shipped coefficients, and print how each base fares under a fit that left it out."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from fitting.fit import Case, Outcome, fit
from fitting.labelled import EXAMS, OWN, REPOSITORY, bases_in
from fitting.remembering import RememberingModels
from konkyo.answers.merge import Merged
from konkyo.models.settings import ModelSettings
from konkyo.policy.confidence import Coefficients, Policy, Profile

SHIPPED = REPOSITORY / "layers" / "engine" / "konkyo" / "policy" / "confidence.json"
LEFT_OUT = REPOSITORY / "fitting" / "left_out"
# Well under the promised 5%, since the next organisation's documents will differ from all of these.
RISK = 0.035
CAUTIONS = [round(1 + step / 20, 2) for step in range(41)]

Trial = tuple[Case, Merged, Coefficients]
"""A question, taken up to the decision by coefficients that were fitted without its base."""


def cases_by_profile(settings: ModelSettings) -> dict[Profile, list[Case]]:
    models = RememberingModels(settings)
    cases: defaultdict[Profile, list[Case]] = defaultdict(list)
    for base in bases_in(OWN, models) + bases_in(EXAMS, models):
        for label in base.labels:
            case = Case(base, label)
            if case.hearing.profile.startswith(base.language):
                cases[case.hearing.profile].append(case)
    return cases


def outcomes(trials: Sequence[Trial], caution: float) -> list[Outcome]:
    return [case.outcome(merged, fitted.model_copy(update={"caution": caution})) for case, merged, fitted in trials]


def least_caution(trials: Sequence[Trial]) -> float:
    """The least that keeps the assertions on handbooks within RISK."""
    trials = [trial for trial in trials if trial[0].base.is_handbook]
    trials = [trial for trial, sat in zip(trials, outcomes(trials, 1), strict=True) if sat.decision == "assert"]
    for caution in CAUTIONS:
        asserted = [each.right for each in outcomes(trials, caution) if each.decision == "assert"]
        if asserted.count(False) <= RISK * len(asserted):
            break
    return caution


def summary(sat: Sequence[Outcome]) -> str:
    answerable = sum(each.answerable for each in sat)
    asserts, hedges = ([each.right for each in sat if each.decision == kind] for kind in ("assert", "hedge"))
    return (
        f"found {sum(each.found for each in sat) / answerable:.2f}  asserted {sum(asserts) / answerable:.2f}  "
        f"wrong {asserts.count(False):2}/{len(asserts):<3}  helped {sum(asserts + hedges) / answerable:.2f}  "
        f"wrong hedges {hedges.count(False):2}/{len(hedges)}"
    )


def trials_by_group(cases: list[Case]) -> dict[str, list[Trial]]:
    trials = {}
    for group in dict.fromkeys(case.base.group for case in cases):
        fitted = fit([case for case in cases if case.base.group != group])
        trials[group] = [(case, case.merged(fitted), fitted) for case in cases if case.base.group == group]
    return trials


def write(path: Path, profiles: dict[Profile, Coefficients]) -> None:
    policy = Policy(fitted_for=ModelSettings().ids(), profiles=profiles)
    path.write_text(policy.model_dump_json(indent=1) + "\n", encoding="utf-8")


def main() -> None:
    argparse.ArgumentParser(prog="python -m fitting", description=__doc__).parse_args()
    shipped: dict[Profile, Coefficients] = {}
    left_out: defaultdict[str, dict[Profile, Coefficients]] = defaultdict(dict)
    for settings in (ModelSettings(), ModelSettings.none()):
        by_profile = cases_by_profile(settings)
        # One caution serves both languages, since either alone has too few wrong assertions to set it by.
        trials = {group: own for cases in by_profile.values() for group, own in trials_by_group(cases).items()}
        for group, own in trials.items():
            caution = least_caution([trial for other in trials if other != group for trial in trials[other]])
            case, _, fitted = own[0]
            left_out[group][case.hearing.profile] = fitted.model_copy(update={"caution": caution})
            print(
                f"{case.hearing.profile:12} {group:15} {summary(outcomes(own, caution))}  caution {caution}", flush=True
            )
        caution = least_caution([trial for own in trials.values() for trial in own])
        shipped |= {
            profile: fit(cases).model_copy(update={"caution": caution}) for profile, cases in by_profile.items()
        }
    write(SHIPPED, shipped)
    for exam in EXAMS.glob("*/questions.jsonl"):
        write(LEFT_OUT / f"{exam.parent.name}.json", shipped | left_out[exam.parent.name])


if __name__ == "__main__":
    main()
