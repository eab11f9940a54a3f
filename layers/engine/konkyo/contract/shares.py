"""Counted shares, and how far chance could have moved them."""

import math
from collections.abc import Sequence
from typing import Self

from konkyo.base.model import Model

_Z95 = 1.96


class Share(Model):
    count: int
    of: int
    low: float
    high: float
    """With `low`, the 95% Wilson interval."""

    @classmethod
    def counted(cls, count: int, of: int) -> Self:
        centre = (count + _Z95**2 / 2) / (of + _Z95**2)
        reach = _Z95 * math.sqrt(count * (of - count) / max(of, 1) + _Z95**2 / 4) / (of + _Z95**2)
        return cls(count=count, of=of, low=round(max(centre - reach, 0.0), 4), high=round(min(centre + reach, 1.0), 4))

    @classmethod
    def among(cls, flags: Sequence[bool]) -> Self:
        return cls.counted(sum(flags), len(flags))

    def __str__(self) -> str:
        if not self.of:
            return "0/0"
        return f"{self.count}/{self.of} = {self.count / self.of:.2f} ({self.low:.2f} to {self.high:.2f})"


def chance_of_at_most(count: int, of: int, rate: float) -> float:
    """The binomial distribution function."""
    ways = (math.lgamma(of + 1) - math.lgamma(k + 1) - math.lgamma(of - k + 1) for k in range(count + 1))
    return math.fsum(math.exp(way + k * math.log(rate) + (of - k) * math.log1p(-rate)) for k, way in enumerate(ways))
