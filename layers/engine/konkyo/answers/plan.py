"""S6: which sources to ask."""

from konkyo.answers.judgement import Judgement
from konkyo.base.model import Model
from konkyo.policy.shipped import Effort
from konkyo.sources.candidate import Errand


class Plan(Model):
    errands: tuple[Errand, ...]
    effort: Effort
    """It says too whether the local models judge, or keywords alone."""


class Judged(Errand):
    judgement: Judgement
