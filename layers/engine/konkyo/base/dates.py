"""Dates, in every spelling that has only one meaning."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date

from konkyo.base.errors import BadInput

_MONTHS = "january february march april may june july august september october november december"
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "r": 2018, "h": 1988, "s": 1925}
_WEEKDAY = re.compile(
    r"\([月火水木金土日](?:曜日?)?\)|[月火水木金土日]曜日|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?"
)
_TIME = re.compile(r"[t ]\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:z|[+-]\d\d:?\d\d)?$")
_MONTH_DAY = r" ?[-/.年] ?(?P<m>\d{1,2}) ?[-/.月] ?(?P<d>\d{1,2}) ?日?"
_DAY = r"(?P<d>\d{1,2})(?:st|nd|rd|th)?"
_SPELLINGS = (
    r"(?P<y>\d{4})" + _MONTH_DAY,
    r"(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)",
    rf"(?P<era>{'|'.join(_ERAS)})\.? ?(?P<y>\d{{1,2}}|元){_MONTH_DAY}",
    _DAY + r"(?: of)?[-/. ]*(?P<m>[a-z]{3,9})[-/., ]*(?P<y>\d{4})",
    r"(?P<m>[a-z]{3,9})[-/. ]*" + _DAY + r"[-/., ]+(?P<y>\d{4})",
    r"(?P<y>\d{4})[-/. ](?P<m>[a-z]{3,9})[-/. ]" + _DAY,
)
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})")


def parse_date(text: str) -> date:
    """The day that `text` names; a time of day is ignored. Raises BadInput if it names none, or either of two."""
    shown = text.strip()[:60]
    plain = _WEEKDAY.sub("", unicodedata.normalize("NFKC", shown).lower())
    plain = _TIME.sub("", " ".join(plain.split()))
    try:
        if found := _YEAR_LAST.fullmatch(plain):
            month, day = sorted((int(found[1]), int(found[2])))
            if month != day and day <= 12:
                raise BadInput(f'"{shown}" could be day/month or month/day. Write the year first, as in 2025-04-01.')
            return date(int(found[3]), month, day)
        for spelling in _SPELLINGS:
            if found := re.fullmatch(spelling, plain):
                year = int(found["y"].replace("元", "1")) + _ERAS.get(found.groupdict().get("era", ""), 0)
                return date(year, _month(found["m"]), int(found["d"]))
    except ValueError:
        raise BadInput(f'"{shown}" is not a day in the calendar.') from None
    raise BadInput(f'"{shown}" is not a full date. Write it with a four-digit year, as in 2025-04-01.')


def settled(texts: Iterable[str]) -> dict[str, str]:
    """The meaning of dates such as 01/04/2025, if another among them, such as 13/04/2025, shows which way they run."""
    dates = [found for text in set(texts) if (found := re.fullmatch(_YEAR_LAST.pattern + r"( \d\d?:.*|)", text))]
    days_at = {place for found in dates for place in (1, 2) if int(found[place]) > 12}
    if len(days_at) != 1:
        return {}
    day = days_at.pop()
    return {found[0]: f"{found[3]}-{found[3 - day]}-{found[day]}{found[4]}" for found in dates if int(found[day]) <= 12}


def _month(text: str) -> int:
    if text.isdecimal():
        return int(text)
    return next((number for number, name in enumerate(_MONTHS.split(), 1) if name.startswith(text)), 0)
