"""Stored ledgers. The latest two stay in memory, and share the revisions that a change left alone."""

from konkyo.rules.ledger import Ledger, Revision, upgraded
from konkyo.storage.contents import Contents


class Ledgers:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._kept: dict[str, Ledger] = {}

    def get(self, address: str) -> Ledger:
        if (ledger := self._kept.get(address)) is None:
            self._keep(address, ledger := upgraded(self._contents.get(address, Ledger)))
        return ledger

    def put(self, ledger: Ledger, before: Ledger) -> str:
        """Only what `before` lacks is read back, so that this process holds just what another would read."""
        held = {id(each) for revisions in before.rules.values() for each in revisions}

        def as_stored(each: Revision) -> Revision:
            return each if id(each) in held else Revision.model_validate_json(each.model_dump_json())

        address = self._contents.put(ledger)
        rules = {rule_id: tuple(map(as_stored, revisions)) for rule_id, revisions in ledger.rules.items()}
        self._keep(address, ledger.model_copy(update={"rules": rules}))
        return address

    def _keep(self, address: str, ledger: Ledger) -> None:
        # Replaced whole, as other threads may be reading it.
        self._kept = dict([*self._kept.items()][-1:]) | {address: ledger}
