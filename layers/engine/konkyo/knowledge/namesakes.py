"""Files of one name, such as tokyo/hours.md and osaka/hours.md, which only their folders may tell apart."""

import re
from collections import defaultdict
from collections.abc import Mapping

from konkyo.base.text import fold
from konkyo.contract.audiences import Audience, within
from konkyo.contract.entries import Passage
from konkyo.knowledge.versions import Held


def telling_folders(documents: Mapping[str, Held]) -> dict[str, list[str]]:
    """For each file that has namesakes, those of its folders that they do not all share.

    A namesake counts only if all who may read the file may read it too, as it must not change what others are told.
    """
    groups: defaultdict[str, defaultdict[Audience, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, held in documents.items():
        readers = tuple(sorted(set().union(*held.audiences))) if all(held.audiences) else ()
        groups[name.rpartition("/")[2]][readers].append(name)
    telling: dict[str, list[str]] = {}
    for group in groups.values():
        for readers, names in group.items():
            known = (name for wider, others in group.items() if within(readers, wider) for name in others)
            shared = set.intersection(*(set(name.split("/")[:-1]) for name in known))
            telling |= {name: [folder for folder in name.split("/")[:-1] if folder not in shared] for name in names}
    return {name: folders for name, folders in telling.items() if folders}


def titled(passage: Passage, folders: list[str]) -> Passage:
    """With the folders in its title, where a search finds them, unless the title already names them."""
    title, *rest = passage.headings or ("",)
    if not (missing := [folder for folder in folders if not _words(folder) <= _words(title)]):
        return passage
    return passage.model_copy(update={"headings": (f"{title} ({', '.join(missing)})".lstrip(), *rest)})


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", fold(text)))
