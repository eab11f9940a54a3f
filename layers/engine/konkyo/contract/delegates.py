"""Asking for somebody else, as a bot or an agent does."""

from typing import Annotated

from pydantic import Field

from konkyo.base.model import Model
from konkyo.contract.audiences import MAX_GROUP_CHARS

MAX_CLAIMED_GROUPS = 1000


class OnBehalfOf(Model):
    """Whom a delegate's key is asking for. Any other key gets 403."""

    id: Annotated[str, Field(min_length=1, max_length=200, pattern=r"\S")]
    groups: tuple[Annotated[str, Field(max_length=MAX_GROUP_CHARS)], ...] = Field(
        (), max_length=MAX_CLAIMED_GROUPS, description="Those that the key itself lacks do not count."
    )
