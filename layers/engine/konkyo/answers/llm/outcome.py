"""What came of an LLM's review of an answer, and how the later stages apply it."""

from typing import Literal

from konkyo.answers.coverage import SMALL_BASE
from konkyo.answers.merge import Merged
from konkyo.base.model import Model
from konkyo.contract.asking import Answer
from konkyo.policy.confidence import Policy

Destination = Literal["local", "small", "large"]
Outcome = Literal["not_needed", "failed", "unreliable", "unsupported", "mismatched", "doubted", "disputed", "confirmed"]


class Review(Model):
    tier: Destination
    outcome: Outcome
    """Only the last three change the local result."""
    reasons: tuple[str, ...] = ()
    """The fault, the mismatches, or the checks that the wording failed."""
    shift: float = 0.0
    passage: str | None = None
    rival: str | None = None
    wording: str | None = None
    quotation: str | None = None
    """What the wording was checked against."""

    def applied_to(self, policy: Policy) -> Policy:
        """Thresholds, a stale calibration and the limits that mismatches set all hold as before."""
        profiles = {
            name: each.model_copy(
                update={"confidence": each.confidence.model_copy(update={"bias": each.confidence.bias + self.shift})}
            )
            for name, each in policy.profiles.items()
        }
        return policy.model_copy(update={"profiles": profiles})

    def marked(self, merged: Merged) -> Merged:
        """With the rival that the model saw as well as any that code did, and a paraphrase that it saw through."""
        mismatches = merged.mismatches
        # In a small base the local confidence rests on every word being there, so it is no check on the model.
        if self.outcome == "confirmed" and merged.base_size > SMALL_BASE:
            mismatches = tuple(each for each in mismatches if each != "word")
        ranked = (each.model_copy(update={"rival": True}) if each.id == self.rival else each for each in merged.ranked)
        return merged.model_copy(update={"ranked": tuple(ranked), "mismatches": mismatches})

    def worded(self, answer: Answer) -> Answer:
        """Only in place of a lone quotation from the passage that the wording was checked against."""
        cited = [(each.source, each.id) for each in answer.evidence]
        if not self.wording or (answer.generated_response, cited) != (self.quotation, [("knowledge", self.passage)]):
            return answer
        return answer.model_copy(update={"generated_response": self.wording, "quotation": self.quotation})
