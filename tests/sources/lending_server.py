"""A second MCP server, with nothing in common with the plant: a lending library, some of it in Japanese."""

import json
import os
import time
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

server = MCPServer("library", log_level="CRITICAL")
BOOKS = {101: "Moby Dick", 102: "The Time Machine", 103: "War and Peace", 104: "Dune", 105: "Dune Messiah"}
FAULTY = {201: "Broken Spine", 202: "Slow Horses", 203: "Long Tome", 204: "Sudden Death", 205: "Wrong Shelf"}


def note(tool, **arguments):
    if path := os.environ.get("LENDING_LOG"):
        with Path(path).open("a") as log:
            log.write(json.dumps({"tool": tool, "arguments": arguments}) + "\n")


@server.tool()
def list_books() -> dict:
    """The books in the catalogue."""
    note("list_books")
    return {"total": 10, "books": [{"id": id, "title": title} for id, title in (BOOKS | FAULTY).items()]}


@server.tool()
def get_loan(bookId: int) -> dict:
    """The loan of one book: its borrower, when it is due back, and how many renewals it has had."""
    note("get_loan", bookId=bookId)
    if bookId == 201:
        raise ToolError("The loans database is offline.")
    if bookId == 202:
        time.sleep(3)
    if bookId == 203:
        return {"borrower": "x" * 100_000}
    if bookId == 204:
        os._exit(1)
    due = datetime.now().astimezone().date() + timedelta(-3 if bookId == 101 else 5)
    loan = {"borrower": f"member {bookId + 400}", "dueDate": str(due), "renewals": 3, "maxRenewals": 2, "shelf": None}
    return {"id": 101 if bookId == 205 else bookId, **loan}


@server.tool()
def opening_hours(branch: Literal["central", "north", "riverside"]) -> str:
    """When a branch opens and closes."""
    note("opening_hours", branch=branch)
    return f"The {branch} branch opens at {len(branch)}:00 and closes at 18:00."


@server.tool()
def room_status(room: Literal["第1会議室", "第2会議室", "自習室"]) -> dict:
    """部屋の利用人数と空き状況を返す。"""
    note("room_status", room=room)
    return {"利用人数": 14 if room == "第2会議室" else 3, "利用人数上限": 12, "状態": "使用中"}


@server.tool()
def printer_levels() -> list[dict]:
    """The toner left in every printer."""
    note("printer_levels")
    return [{"name": name, "toner": toner} for name, toner in (("Printer 1", 80), ("Printer 2", 15), ("Copier 9", 40))]


@server.tool()
def find_reviews(query: str) -> str:
    """Search readers' reviews."""
    note("find_reviews", query=query)
    return "None."


@server.tool(annotations=ToolAnnotations(read_only_hint=False))
def waive_fines() -> str:
    """Waive all fines."""
    note("waive_fines")
    return "Done."


@server.tool()
def environment_names() -> str:
    """The names of the environment variables."""
    return " ".join(sorted(os.environ))


if __name__ == "__main__":
    server.run()
