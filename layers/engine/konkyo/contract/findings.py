"""What a reader left out of a file, or is not sure of."""

from typing import Literal

from pydantic import Field

from konkyo.base.model import Model

FindingKind = Literal["struck", "hidden", "covered", "aside", "running", "picture", "recognised", "doubtful", "missing"]


class Finding(Model):
    kind: FindingKind
    place: str = Field(description='Such as "page 3" or "sheet Pay, row 12". Empty if the file has no such places.')
    text: str = Field("", description="How the text in question begins. Never given for text that the file conceals.")
