"""Questions whose labels point at pieces of documents, so that no text has to be copied.

`python -m fitting.pointers FOLDER` prints a base's pieces for labelling, and `--check` counts its questions.
"""

import argparse
import base64
import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from konkyo.answers.judges.quotation import is_quoted_whole, sentences_of
from konkyo.contract.entries import Passage
from konkyo.ingest.passages import split
from konkyo.ingest.readers import read_file

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
LINE = re.compile(r"(-|\w{5}(?: \w{5})*)\? (.+)")


class Pointed(NamedTuple):
    turns: list[str]
    """The earlier questions, then the one that is labelled."""
    pieces: list[str]


def passages_in(folder: Path) -> dict[str, Passage]:
    """Of the documents in `knowledge/`, and the public ones that `documents.list` names."""
    root, listed = folder / "knowledge", folder / "documents.list"
    files = {path.relative_to(root).as_posix(): path for path in sorted(root.rglob("*")) if path.is_file()}
    if listed.exists():
        files |= {Path(name).name: DATA / name for name in listed.read_text("utf-8").splitlines()}
    entries = (entry for name, path in files.items() for entry in read_file(name, path.read_bytes()))
    return {passage.id: passage for entry in entries for passage in split(entry)}


def pieces_of(passage: Passage) -> dict[str, str]:
    """The least that could be quoted of it, by pointer. A pointer is a digest, so it never drifts to other text."""
    content = passage.content
    texts = [content] if is_quoted_whole(content) else [content[slice(*at)].strip() for at in sentences_of(content)]
    return {base64.b32encode(hashlib.sha256(text.encode()).digest())[:5].decode().lower(): text for text in texts}


def pointed_in(folder: Path, passages: Iterable[Passage]) -> Iterator[Pointed]:
    pieces = {pointer: text for passage in passages for pointer, text in pieces_of(passage).items()}
    for path in sorted(folder.glob("questions*.txt")):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if not line:
                continue
            match = LINE.fullmatch(line)
            if match is None or not pieces.keys() >= set(pointers := match[1].strip("-").split()):
                raise ValueError(f"{path}, line {number}: expected pointers to pieces of this base, or -, and then ?")
            yield Pointed(match[2].split(" >> "), [pieces[each] for each in pointers])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fitting.pointers", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--check", action="store_true")
    options = parser.parse_args()
    passages, headings = passages_in(options.folder).values(), None
    if options.check:
        questions = list(pointed_in(options.folder, passages))
        print(f"{len(questions)} questions, {sum(not each.pieces for each in questions)} of them unanswerable")
        return
    for passage in passages:
        if passage.headings != headings:
            print("##", " > ".join(headings := passage.headings))
        print(" ".join(f"[{pointer}] {text}" for pointer, text in pieces_of(passage).items()).replace("\n", " ⏎ "))


if __name__ == "__main__":
    main()
