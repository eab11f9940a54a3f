"""Backing an embedded store up while it is in use, and making a new store of a backup. Nothing is ever overwritten."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from konkyo.audit import retention
from konkyo.audit.sealing import seal
from konkyo.audit.verify import verify
from konkyo.base.errors import BadInput, Conflict, KonkyoError, Unavailable
from konkyo.contract.audit import RESTORED, Epoch, Verification
from konkyo.contract.erasure import SET_RETENTION
from konkyo.contract.keys import LIST_KEYS, REVOKE_KEY, KeyId
from konkyo.contract.operation import Nothing
from konkyo.identity import keys
from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from konkyo.service.core import Service
from konkyo.storage.local import SEALS, archive, open_store
from konkyo.storage.local.disk import draft_in, put_in_place, remove_abandoned
from konkyo.storage.local.seals import FolderSeals

MIN_PASSPHRASE_CHARS = 12
DRAFT = ".konkyo-draft-"

Passphrase = Callable[[], str]
"""Called only once it is needed."""


class Restored(NamedTuple):
    backup: archive.Backup
    old: Path | None
    """The store whose later seals were followed."""
    carried_over: bool
    """Whether that store's revocations and retention period could be read."""
    epoch: Epoch
    verification: Verification


def clear_beside(target: Path) -> list[Path]:
    """Remove what killed backups and restores left in its folder: copies of a store, and perhaps its key."""
    return remove_abandoned(target.parent, DRAFT) if target.parent.is_dir() else []


def back_up(folder: Path, file: Path, passphrase: Passphrase) -> Verification:
    """Gives the verdict on the copy. A log that is broken is backed up all the same."""
    if file.exists():
        raise Conflict(f"{file} is already there. Name a new file: a backup overwrites nothing.")
    with open_store(folder, create=False) as store:
        if len(secret := passphrase()) < MIN_PASSPHRASE_CHARS:
            raise BadInput(f"The passphrase needs at least {MIN_PASSPHRASE_CHARS} characters.")
        # A store that has never signed gets its key now.
        store.signer.public_key()
        # A store whose disk is full needs its backup most.
        with suppress(Unavailable):
            seal(store)
        with _appearing(file) as draft:
            archive.snapshot(folder, copy := draft.with_name("snapshot"))
            with open_store(copy) as copied:
                verification = verify(copied._replace(signer=store.signer))
            archive.pack(copy, draft, folder.resolve(), secret)
    return verification


def restore(file: Path, folder: Path, config: Config, passphrase: Passphrase, old: Path | None, lost: bool) -> Restored:
    """`old` is where the store that was backed up is now, if it has moved. `lost` says that nothing is left of it."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Conflict(f"{folder} is not empty. Name a new folder with --data: a restore overwrites nothing.")
    backup = archive.describe(file)
    old = None if lost else old or Path(backup.origin)
    if old and not (old / SEALS).is_dir() and not backup.key_in(old):
        raise BadInput(_not_there(old))
    key = (old and backup.key_in(old)) or backup.unlock(passphrase())
    with _appearing(folder) as draft:
        draft.mkdir(mode=0o700)
        archive.unpack(file, backup, key, draft)
        if old:
            _follow_seals(draft, old)
        with open_service(draft, config.model_copy(update={"taboo": None, "glossary": None})) as service:
            epoch = service.call(RESTORED, Nothing())
            carried_over = old is not None and _carry_over(service, old)
            verification = verify(service.engine.store)
    return Restored(backup, old, carried_over, epoch, verification)


def _follow_seals(folder: Path, old: Path) -> None:
    """The seals made since the backup name what has been erased since, and what the restore loses."""
    own, later = FolderSeals(folder / SEALS), FolderSeals(old / SEALS)
    last = own.last("checkpoints")
    if own.get("checkpoints", last) != later.get("checkpoints", last):
        raise BadInput(_not_there(old))
    own.catch_up(later)


def _carry_over(service: Service, old: Path) -> bool:
    """A key that has been revoked must not work again, nor an earlier retention period erase what is now kept."""
    try:
        with open_store(old, create=False) as store:
            stored = keys.all_keys(store.catalog)
            period = retention.period(store.catalog)
    except KonkyoError:
        return False
    revoked = {key.key_id for key in stored if key.revoked}
    for key in service.call(LIST_KEYS, Nothing()).keys:
        if key.key_id in revoked:
            service.call(REVOKE_KEY, KeyId(key_id=key.key_id))
    if period != retention.period(service.engine.store.catalog):
        service.call(SET_RETENTION, period)
    return True


def _not_there(old: Path) -> str:
    return (
        f"The store that was backed up is not in {old}, and only its seals say what has been erased since. "
        "Name its folder with --old. If nothing is left of it, add --old-is-lost."
    )


@contextmanager
def _appearing(target: Path) -> Iterator[Path]:
    target.parent.mkdir(parents=True, exist_ok=True)
    with draft_in(target.parent, DRAFT) as aside:
        yield (draft := aside / "draft")
        if target.is_file():
            raise Conflict(f"{target} has appeared in the meantime, and was left as it is.")
        put_in_place(draft, target)
