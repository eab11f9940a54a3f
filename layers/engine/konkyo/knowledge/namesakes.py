"""Files of one name, such as tokyo/hours.md and osaka/hours.md, which only their folders may tell apart."""

import re
from collections import defaultdict
from collections.abc import Iterable

from konkyo.base.text import fold
from konkyo.contract.entries import Passage


def telling_folders(names: Iterable[str]) -> dict[str, list[str]]:
    """For each file that has namesakes, those of its folders that they do not all share."""
    groups: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
    for name in names:
        *folders, file = name.split("/")
        groups[file][name] = folders
    telling: dict[str, list[str]] = {}
    for group in groups.values():
        shared = set.intersection(*map(set, group.values()))
        telling |= {name: [folder for folder in folders if folder not in shared] for name, folders in group.items()}
    return {name: folders for name, folders in telling.items() if folders}


def titled(passage: Passage, folders: list[str]) -> Passage:
    """With the folders in its title, where a search finds them, unless the title already names them."""
    title, *rest = passage.headings or ("",)
    if not (missing := [folder for folder in folders if not _words(folder) <= _words(title)]):
        return passage
    return passage.model_copy(update={"headings": (f"{title} ({', '.join(missing)})".lstrip(), *rest)})


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", fold(text)))
