"""How large a file may be. docs/files.md states the same figures."""

from konkyo.base.errors import TooLarge

MAX_FILE_BYTES = 100 * 1024 * 1024
MAX_UNPACKED_BYTES = 256 * 1024 * 1024
MAX_ROWS = 500_000
MAX_COLUMNS = 500
MAX_CELLS = 10_000_000
MAX_CELL_CHARS = 1_000_000
MAX_DOCUMENT_CHARS = 5_000_000
MAX_PAGES = 5_000
MAX_RECOGNISED_PAGES = 200
MAX_NESTING = 20
MAX_TAG_NESTING = 200
MAX_PARSER_BYTES = 1536 * 1024 * 1024
MAX_PARSER_SECONDS = 120


def over(name: str, limit: str) -> TooLarge:
    return TooLarge(f"{name}: {limit}. Split it into several files.")


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise over(name, f"the file is larger than {MAX_FILE_BYTES >> 20} MiB")
