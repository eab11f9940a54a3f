"""Scoring a decision model on labelled cases: does the evidence bear a claim out, and does a rule say yes?"""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Literal

from pydantic import ConfigDict

from konkyo.base.errors import BadInput
from konkyo.base.exact import parse_json
from konkyo.base.model import Model
from konkyo.contract.shares import Share
from konkyo.contract.typed_questions import INSUFFICIENT, Inquiry, stance
from konkyo.rules.judging import CERTAIN_ENOUGH

QUESTION = "stance"
_STANCES = {
    "supported": "supported",
    "yes": "supported",
    "contradicted": "contradicted",
    "no": "contradicted",
    "not_enough_info": INSUFFICIENT,
    "needs_more_information": INSUFFICIENT,
}


class _Row(Model):
    model_config = ConfigDict(extra="ignore")


class _Claim(_Row):
    title: str = ""
    evidence: list[str]
    claim: str
    label: Literal["supported", "contradicted", "not_enough_info"]

    def inquiry(self) -> Inquiry:
        evidence = " ".join(self.evidence)
        state = f"{self.title}: {evidence}" if self.title else evidence
        return Inquiry(state=state, questions={QUESTION: stance(self.claim)})


class _FollowUp(_Row):
    follow_up_question: str
    follow_up_answer: str


class _Eligibility(_Row):
    rule: str
    scenario: str = ""
    history: list[_FollowUp] = []
    question: str
    label: Literal["yes", "no", "needs_more_information"]

    def inquiry(self) -> Inquiry:
        told = (self.scenario, *(f"{each.follow_up_question} {each.follow_up_answer}." for each in self.history))
        state = {"rule": self.rule, "facts": " ".join(told).strip()}
        return Inquiry(state=state, questions={QUESTION: stance(self.question)})


class LabelledInquiry(Model):
    inquiry: Inquiry
    expected: str


class Marks(Model):
    name: str
    accuracy: Share
    """A case with no usable reply counts as wrong."""
    precision: Share
    """Of the yeses and noes that are sure enough for a rule's verdict."""
    unanswered: int


def read_cases(path: Path, sample: int, seed: int) -> list[LabelledInquiry]:
    file = path / "cases.jsonl" if path.is_dir() else path
    lines = [(number, line) for number, line in enumerate(file.read_bytes().splitlines(), 1) if line.strip()]
    if not lines:
        raise BadInput(f"{file} has no cases.")
    cases = []
    for number, line in Random(seed).sample(lines, min(sample, len(lines))):
        place = f"{file}, line {number}"
        fields = parse_json(line, place)
        row = (_Eligibility if isinstance(fields, dict) and "rule" in fields else _Claim).checked(fields, place)
        cases.append(LabelledInquiry(inquiry=row.inquiry(), expected=_STANCES[row.label]))
    return cases


def mark(name: str, cases: Sequence[LabelledInquiry], replies: Sequence[dict[str, float] | None]) -> Marks:
    said = [(case, odds, max(odds, key=odds.__getitem__)) for case, odds in zip(cases, replies, strict=True) if odds]
    sure = [case.expected == best for case, odds, best in said if best != INSUFFICIENT and odds[best] >= CERTAIN_ENOUGH]
    return Marks(
        name=name,
        accuracy=Share.counted(sum(case.expected == best for case, _, best in said), len(cases)),
        precision=Share.among(sure),
        unanswered=len(cases) - len(said),
    )
