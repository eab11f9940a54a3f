"""Fit the shipped coefficients, and print how each base fares under a fit that left it out."""

import argparse
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from fitting.fit import fit
from fitting.labelled import EXAMS, OWN, REPOSITORY, bases_in
from fitting.remembering import RememberingModels
from fitting.tools import fit_tools
from fitting.trials import KeptScorer, Outcome, Trial
from konkyo.models.settings import ModelSettings
from konkyo.policy.confidence import Coefficients, Policy, Profile

SHIPPED = REPOSITORY / "layers" / "engine" / "konkyo" / "policy" / "confidence.json"
LEFT_OUT = REPOSITORY / "fitting" / "left_out"
# Well under the promised 5%, since the next organisation's documents will differ from all of these.
RISK = 0.035
# Words alone assert next to nothing at a lower one.
RISK_WITHOUT_MODELS = 0.05
CAUTIONS = [round(1 + step / 20, 2) for step in range(31)]

Profiles = dict[Profile, Coefficients]


def fitted(trials: Sequence[Trial]) -> Profiles:
    scorers: defaultdict[Profile, list[KeptScorer]] = defaultdict(list)
    for scorer in (each for trial in trials for pair in trial.scorers for each in pair if each.passages):
        scorers[scorer.profile].append(scorer)
    return {profile: fit(own) for profile, own in scorers.items()}


def cautious(profiles: Profiles, caution: float) -> Profiles:
    return {profile: each.model_copy(update={"caution": caution}) for profile, each in profiles.items()}


def outcomes(trials: Sequence[Trial], profiles: Profiles, caution: float) -> list[Outcome]:
    policy = Policy(profiles=cautious(profiles, caution))
    return [trial.outcome(policy) for trial in trials]


def assertions(trials: Sequence[Trial], profiles: Profiles) -> list[list[bool]]:
    """At each caution, whether each assertion on a handbook is right."""
    found, asserted = [], [trial for trial in trials if trial.base.is_handbook]
    for caution in CAUTIONS:
        sat = zip(asserted, outcomes(asserted, profiles, caution), strict=True)
        kept = [(trial, each.right) for trial, each in sat if each.decision == "assert"]
        asserted = [trial for trial, _ in kept]
        found.append([right for _, right in kept])
    return found


def least_caution(groups: Sequence[list[list[bool]]], risk: float) -> float:
    """The least that keeps the assertions on handbooks within the risk."""
    for step, caution in enumerate(CAUTIONS):
        asserted = [right for group in groups for right in group[step]]
        if asserted.count(False) <= risk * len(asserted):
            return caution
    return CAUTIONS[-1]


def summary(sat: Sequence[Outcome]) -> str:
    answerable = sum(each.label.answerable for each in sat)
    asserts, hedges = ([each.right for each in sat if each.decision == kind] for kind in ("assert", "hedge"))
    return (
        f"found {sum(each.found for each in sat) / answerable:.2f}  asserted {sum(asserts) / answerable:.2f}  "
        f"wrong {asserts.count(False):2}/{len(asserts):<3}  helped {sum(asserts + hedges) / answerable:.2f}  "
        f"wrong hedges {hedges.count(False):2}/{len(hedges)}"
    )


def fit_all(settings: ModelSettings, risk: float) -> dict[str | None, Profiles]:
    """For each group, coefficients and a caution that it had no part in. Under None, those from all."""
    models = RememberingModels(settings)
    groups: defaultdict[str, list[Trial]] = defaultdict(list)
    for base in bases_in(OWN, models) + bases_in(EXAMS, models):
        groups[base.group] += [Trial(base, label) for label in base.labels]
    fits = {
        left: fitted([each for name in groups if name != left for each in groups[name]]) for left in (*groups, None)
    }
    asserted = {name: assertions(trials, fits[name]) for name, trials in groups.items()}
    cautions = {left: least_caution([asserted[name] for name in groups if name != left], risk) for left in fits}
    report({name: (trials, outcomes(trials, fits[name], cautions[name])) for name, trials in groups.items()})
    print("cautions", cautions, flush=True)
    return {left: cautious(profiles, cautions[left]) for left, profiles in fits.items()}


def report(sat: Mapping[str, tuple[list[Trial], list[Outcome]]]) -> None:
    families: defaultdict[str, list[Outcome]] = defaultdict(list)
    for trials, found in sat.values():
        for trial, outcome in zip(trials, found, strict=True):
            families[trial.base.family + " realistic" * trial.label.is_realistic].append(outcome)
    for family, found in sorted(families.items()):
        print(f"{family:28} {summary(found)}")


def main() -> None:
    argparse.ArgumentParser(prog="python -m fitting", description=__doc__).parse_args()
    with_models, without, tools = (
        fit_all(ModelSettings(), RISK),
        fit_all(ModelSettings.none(), RISK_WITHOUT_MODELS),
        fit_tools(),
    )

    def write(path: Path, group: str | None) -> None:
        policy = Policy(fitted_for=ModelSettings().ids(), profiles=with_models[group] | without[group], tools=tools)
        path.write_text(policy.model_dump_json(indent=None if group else 1) + "\n", encoding="utf-8")

    write(SHIPPED, None)
    for exam in bases_in(EXAMS, RememberingModels(ModelSettings.none())):
        write(LEFT_OUT / f"{exam.name}.json", exam.group)


if __name__ == "__main__":
    main()
