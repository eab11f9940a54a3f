"""Trying a proposed version on past requests."""

from konkyo.contract.impact import IMPACT, Impact, Proposal
from konkyo.replay.impact import assess
from konkyo.service.core import Call, handles


@handles(IMPACT)
def impact(call: Call, proposal: Proposal) -> Impact:
    return assess(call.engine, proposal, call.caller, call.progress)
