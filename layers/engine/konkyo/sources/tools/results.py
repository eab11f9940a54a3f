"""The results of a tool's calls as candidates."""

from pydantic import JsonValue

from konkyo.base.text import Language
from konkyo.contract.entries import Passage
from konkyo.sources.candidate import Candidate, Pool
from konkyo.sources.tools.calls import Reach
from konkyo.sources.tools.consulting import Consulted, Read
from konkyo.sources.tools.facts import Fact, Reader, whole


def pool_of(number: int, consulted: Consulted, reach: Reach, reader: Reader) -> Pool:
    """One candidate for each read, unless any of them failed."""
    verbatim = bool(consulted.tool and consulted.tool.use.verbatim)
    candidates = []
    for read in consulted.reads:
        returned = reach.tool(read.invocation)
        if error := returned.error or (_is_anothers(read, returned.result) and _ANOTHERS[reader.language]):
            return Pool(origin="tool", question=number, error=error)
        facts = [] if verbatim else facts_in(returned.result, reader)
        call = read.invocation
        id = ":".join((f"{call.server}/{call.tool}", *map(str, call.arguments.values())))
        passage = Passage(
            id=id,
            entry_id=id,
            content="\n".join(whole(returned.result) if verbatim else (fact.line for fact in facts)),
            headings=(read.name,) if read.name else (),
            source_uri=f"mcp://{call.server}/{call.tool}",
            cells=(tuple((fact.label, fact.text) for fact in facts),) if facts else (),
        )
        candidates.append(Candidate(id=id, origin="tool", passage=passage))
    return Pool(origin="tool", question=number, candidates=tuple(candidates))


def facts_in(result: JsonValue, reader: Reader) -> list[Fact]:
    if isinstance(result, str):
        return [Fact(line.strip(), "") for line in result.splitlines() if line.strip()]
    return list(reader.facts(result))


_ANOTHERS: dict[Language, str] = {
    "en": "The result is about something else than was asked for.",
    "ja": "結果が、指定した対象のものではありません。",
}


def _is_anothers(read: Read, result: JsonValue) -> bool:
    arguments = read.invocation.arguments
    if not isinstance(result, dict):
        return False
    keys = {name: name if name in result or not name.lower().endswith("id") else "id" for name in arguments}
    given = {name: result.get(key) for name, key in keys.items() if name.lower().endswith("id")}
    return any(isinstance(id, str | int) and str(id) != str(arguments[name]) for name, id in given.items())
