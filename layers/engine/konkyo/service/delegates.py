"""Who is asking, when a key asks for somebody else."""

from konkyo.contract.audiences import group_name
from konkyo.contract.delegates import OnBehalfOf
from konkyo.service.core import Call
from konkyo.service.refusals import refusal


def vouched_for(call: Call, claimed: OnBehalfOf) -> OnBehalfOf:
    """With only the groups that count."""
    if not call.caller.delegate:
        raise refusal(call, "on_behalf_of needs a key that was created with --delegate.")
    groups = set(map(group_name, claimed.groups)).intersection(call.caller.groups)
    return OnBehalfOf(id=claimed.id, groups=tuple(sorted(groups)))
