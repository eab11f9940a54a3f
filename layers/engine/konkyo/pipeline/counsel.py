"""Where a rule check calls on an outside model."""

from konkyo.models.reasoner import BackEnd
from konkyo.pipeline.context import Context
from konkyo.rules import norms
from konkyo.rules.judging import Judgements, PosedSubject


def judge_norms(case: PosedSubject, context: Context) -> Judgements:
    """S7. Never by the local model, which is not precise enough to allow or deny anything."""
    reasoner = context.engine.reasoner
    back_end: BackEnd = "typesafe" if reasoner.providers.decisions.endpoint else "llm"
    return norms.judge(case, lambda inquiry, until: reasoner.decide(inquiry, until, back_end), context.deadline)
