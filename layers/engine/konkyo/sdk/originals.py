"""A kept file, put together from its parts."""

from konkyo.base.canonical import digest
from konkyo.base.errors import Conflict
from konkyo.contract.operation import Backend
from konkyo.contract.originals import OPEN_ORIGINAL, OriginalPart


def whole_original(backend: Backend, id: str, version: str | None) -> OriginalPart:
    def part(number: int) -> OriginalPart:
        return backend.call(OPEN_ORIGINAL, OPEN_ORIGINAL.parse({"id": id, "version": version, "part": number}))

    first = part(0)
    data = b"".join([first.data, *(part(number).data for number in range(1, first.parts))])
    if digest(data) != first.digest:
        raise Conflict(f"{first.name} was loaded again meanwhile. Ask for it again.")
    return first.model_copy(update={"data": data, "parts": 1})
