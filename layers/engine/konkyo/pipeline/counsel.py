"""Where a rule check calls on an outside model."""

from konkyo.pipeline.context import Context
from konkyo.rules import norms
from konkyo.rules.judging import Judgements, PosedSubject


def judge_norms(case: PosedSubject, context: Context) -> Judgements:
    return norms.judge(case, context.engine.reasoner, context.deadline)
