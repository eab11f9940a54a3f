"""Files that arrive under a new name, and are or may be revisions of loaded ones."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress

from konkyo.base.errors import BadInput
from konkyo.contract.entries import Entry
from konkyo.contract.knowledge import Upload
from konkyo.ingest.readers import read_file
from konkyo.knowledge.likeness import family, mostly_the_same, same_name
from konkyo.knowledge.versions import is_answer

MOST_COMPARED = 300
"""In a larger base, a new file is compared only with those that are named as editions of it."""

Text = Callable[[str], list[Entry]]


def renames(upload: Upload, paths: Mapping[str, str], left: Collection[str], text: Text) -> dict[tuple[str, str], str]:
    """By name and path, the former name of each file that was only respelt, or took the place of one that left.

    `paths` are those of the loaded files, and `left` the files that are no longer in a folder that was sent whole.
    """
    known, sent = set(paths.values()) - {""}, {each for file in upload.files for each in (file.name, file.path)} - {""}
    twins = {same_name(name): name for name, path in paths.items() if sent.isdisjoint((name, path))}
    found, fresh = {}, {}
    for file in upload.files:
        if file.replaces or file.name in paths or file.path in known:
            continue
        twin = twins.pop(same_name(file.name), None)
        if twin and (not (paths[twin] and file.path) or same_name(paths[twin]) == same_name(file.path)):
            found[file.name, file.path] = twin
        elif left:
            with suppress(BadInput):
                fresh[file.name] = file.path, read_file(file.name, file.data)
    gone = ((name, text(name)) for name in sorted(set(left) - set(found.values())) if fresh)
    for name, former in mostly_the_same({name: entries for name, (_, entries) in fresh.items()}, gone).items():
        if former not in found.values():
            found[name, fresh[name][0]] = former
    return found


def look_alikes(new: Mapping[str, list[Entry]], loaded: Collection[str], text: Text) -> dict[str, str]:
    """For each added file, a loaded one with mostly the same text. Namesakes in other folders are told of already."""
    families, files = set(map(family, new)), {name.rpartition("/")[2] for name in new}
    others = (name for name in loaded if new and name.rpartition("/")[2] not in files and not is_answer(name))
    compared = (name for name in others if len(loaded) <= MOST_COMPARED or family(name) in families)
    return mostly_the_same(new, ((name, text(name)) for name in compared))
