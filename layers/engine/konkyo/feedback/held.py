"""The owners' answers that a version of the knowledge holds."""

from collections.abc import Iterator

from konkyo.contract.review import HeldAnswer
from konkyo.knowledge.versions import WORDINGS, KnowledgeVersions, is_answer


def file_of(entry_id: str) -> str:
    return f"answers/{entry_id}.json"


def held_answers(knowledge: KnowledgeVersions, version: str, *, only_unconfirmed: bool = False) -> Iterator[HeldAnswer]:
    for name, held in knowledge.manifest(version).current().items():
        if is_answer(name) and (held.touch or not only_unconfirmed):
            entry = knowledge.document(held).current()[-1]
            question, *rewordings = entry.title.split(WORDINGS)
            yield HeldAnswer(
                entry_id=name.removeprefix("answers/").removesuffix(".json"),
                file=name,
                question=question,
                rewordings=rewordings,
                answer=entry.content,
                source_uri=entry.source_uri,
                audience=entry.audience,
                unconfirmed_from=max(held.touch.first, held.since or held.touch.first) if held.touch else None,
                changed_files=held.touch.files if held.touch else (),
            )
