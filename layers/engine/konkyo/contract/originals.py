"""The files as they were loaded, and an owner's word that a scanned page was read rightly."""

from typing import Annotated

from pydantic import Field

from konkyo.base.model import Model
from konkyo.contract.knowledge import Change, Name, Version
from konkyo.contract.operation import Operation


class OriginalQuery(Model):
    id: str = Field(
        min_length=1, max_length=4096, description="A passage's id, as evidence gives it, or a file's name."
    )
    version: Version | None = Field(None, description="The one that the trace pins. The current one if omitted.")
    part: int = Field(0, ge=0)


class OriginalPart(Model):
    name: str
    digest: str = Field(description="The SHA-256 of the whole file.")
    page: int | None = Field(description="Where the passage starts, if the file has pages or slides.")
    parts: int
    data: bytes = Field(description="This part of the file, in URL-safe base64.")


class Confirmation(Model):
    name: Name
    pages: list[Annotated[int, Field(ge=1)]] = Field(min_length=1)
    based_on: str | None = Field(
        None,
        pattern=r"^[0-9a-f]{64}$",
        description="The version that was compared with the scan. It is refused if the file has changed since.",
    )


OPEN_ORIGINAL = Operation(
    "open_original",
    "GET",
    "/api/v1/knowledge/original",
    ("ask", "edit", "audit"),
    OriginalQuery,
    OriginalPart,
    "Read the file that a passage came from, a part at a time",
)
CONFIRM_PAGES = Operation(
    "confirm_pages",
    "POST",
    "/api/v1/knowledge/confirm-pages",
    ("edit",),
    Confirmation,
    Change,
    "Confirm that the text of scanned pages was recognised rightly",
    background=True,
)
