"""A subject as the rules in scope see it."""

from collections.abc import Callable

from konkyo.audit.totals import Claims, Earlier
from konkyo.rules.in_scope import InScope
from konkyo.rules.totals import add_up, place
from konkyo.rules.values import MAX_STEPS, WORK, Facts


class ReadSubject:
    def __init__(self, scope: InScope, facts: Facts, look: Callable[[Claims], Earlier], evaluator: int) -> None:
        self.scope = scope
        self._facts = facts
        self.unnamed = scope.vocabulary.read(facts) if evaluator > 1 else {}
        """By fact, a value that no rule or declaration names."""
        claims, placed = place(scope.totals, facts)
        self.earlier = look(claims) if claims else None
        add_up(placed, self.earlier.totals if self.earlier else {}, facts)

    @property
    def repeats(self) -> str | None:
        return self.earlier.repeats if self.earlier else None

    def facts(self, steps: int = MAX_STEPS) -> Facts:
        """With a fresh allowance of work."""
        self._facts[WORK] = [steps]
        return self._facts
