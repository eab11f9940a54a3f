"""What the dates that come with a load mean for one of its files."""

from datetime import date
from typing import NamedTuple

from konkyo.contract.entries import Entry
from konkyo.contract.knowledge import Upload
from konkyo.knowledge.histories import Histories, claims
from konkyo.knowledge.revisions import Load, has_same_words, without_last_load
from konkyo.knowledge.versions import Origin


def redates(upload: Upload, known: Origin) -> bool:
    """Whether a load gives other days to bytes that have not changed. A day for many files is for the changed ones."""
    if upload.valid_from:
        is_meant = _is_alone(upload) or upload.correction
        return is_meant and (upload.valid_from, upload.valid_until) != (known.valid_from, known.valid_until)
    if upload.valid_until:
        return upload.valid_until != known.valid_until
    return _is_alone(upload) and upload.correction and bool(known.valid_from or known.valid_until)


class Arrival(NamedTuple):
    upload: Upload
    entries: list[Entry]
    known: Origin | None
    has_same_bytes: bool
    is_as_read: bool
    """Nothing has changed the file since these bytes were last read: no retirement, and no rollback."""
    today: date

    def place_among(self, histories: Histories) -> tuple[Histories, Load]:
        """The histories that the file's entries join, and on which days."""
        upload, known = self.upload, self.known
        first, last = upload.valid_from, upload.valid_until
        if known and self.has_same_bytes and not (redates(upload, known) and (first or not last)):
            # Read again, by a better reader or for other groups, they are a correction and keep their first day.
            corrects = (known.loaded or self.today) if self.is_as_read else None
            return histories, Load(
                self.today, known.valid_from, last if redates(upload, known) else known.valid_until, corrects
            )
        is_scheduled = any(history[-1].claim.first > self.today for history in histories.values())
        only_days = (_is_alone(upload) or is_scheduled) and has_same_words(histories, self.entries)
        is_renewal = known and known.valid_until and first and known.valid_until < first
        is_taken = any(
            each.stated and each.first == first for history in histories.values() for each in claims(history)
        )
        moves = upload.correction or (only_days and not is_renewal)
        if moves and (first or self.has_same_bytes) and not is_taken:
            histories = without_last_load(histories, known.valid_from if known else None)
        corrects = self.today if upload.correction and not self.has_same_bytes else None
        return histories, Load(self.today, first, last, corrects, moves, settles=_is_alone(upload) and bool(first))


def _is_alone(upload: Upload) -> bool:
    return len(upload.files) == 1 and not upload.folders
