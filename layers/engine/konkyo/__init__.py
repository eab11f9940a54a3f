"""Konkyo (根拠): an auditable answer-and-decision engine.

`Client` calls a server or a deployment. `Embedded` has the same methods, and runs the engine in this process.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from konkyo.base.errors import KonkyoError

if TYPE_CHECKING:
    from konkyo.contract.asking import Answer
    from konkyo.contract.evaluating import Verdict
    from konkyo.contract.traces import Step
    from konkyo.sdk.client import Client
    from konkyo.sdk.in_process import Embedded
else:
    _HOMES = {
        "Answer": "contract.asking",
        "Client": "sdk.client",
        "Embedded": "sdk.in_process",
        "Step": "contract.traces",
        "Verdict": "contract.evaluating",
    }

    def __getattr__(name):
        """Every command and function imports this package, so it loads nothing until it is asked for."""
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


__all__ = ["Answer", "Client", "Embedded", "KonkyoError", "Step", "Verdict"]
