"""CSV that a spreadsheet opens rightly and safely."""

import unicodedata

ENCODING = "utf-8-sig"
"""Without the byte order mark, Excel reads Japanese in the wrong encoding."""


def inert(cell: str) -> str:
    """Japanese Excel starts a formula on the full-width signs too."""
    formula = unicodedata.normalize("NFKC", cell.lstrip()[:1]).startswith(("=", "+", "-", "@"))
    return f"'{cell}" if formula or cell.startswith(("\t", "\r")) else cell
