import pytest

from konkyo.contract.operation import LOCAL
from konkyo.identity.keys import holder


@pytest.fixture
def do(service):
    """Calls an operation with a key, or as whoever holds the data folder."""

    def call(operation, key=None, request_id=None, **fields):
        caller = holder(service.engine.store.catalog, key.key) if key else LOCAL
        return service.call(operation, operation.parse(fields), caller=caller, request_id=request_id)

    return call
