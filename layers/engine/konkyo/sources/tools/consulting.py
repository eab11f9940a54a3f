"""S7: choose a tool, fill its arguments from listed values, and call it."""

from functools import partial
from itertools import product
from math import prod
from typing import Literal

from konkyo.base.model import Model
from konkyo.contract.policy import Glossary
from konkyo.language.aspects import Words, held_by, plain, surveyed_by
from konkyo.language.labels import labels_in
from konkyo.language.question import Asked
from konkyo.sources.tools.calls import Described, Invocation, Option, Parameter, Reach, ServerName, Setup
from konkyo.sources.tools.choosing import Picker, Tool, choose, tools_of
from konkyo.sources.tools.listings import options_in
from konkyo.sources.tools.targets import Named, named, without

MAX_LISTINGS = 3
MAX_READS = 3
MAX_SURVEYED = 12
"""A question about all that a listing holds may read this many."""
MOST_SHOWN = 12


class Read(Model):
    invocation: Invocation
    name: str
    """What was read, as its listing names it."""


class Gap(Model):
    """Why the chosen tool was not called."""

    kind: Literal["unnamed", "unlisted", "unfillable", "failed"]
    parameter: str = ""
    choices: tuple[str, ...] = ()
    near: bool = False
    """The question is plainly about such a thing as the listing holds."""
    error: str = ""


class Consulted(Model):
    unreachable: tuple[str, ...] = ()
    tool: Tool | None = None
    listings: tuple[Invocation, ...] = ()
    reads: tuple[Read, ...] = ()
    gap: Gap | None = None
    places: tuple[tuple[int, int], ...] = ()
    """Where `wording_of` the question has the names that became arguments. No word of it is kept."""
    survey: str | None = None
    """If every listed thing was read: which of its aspects was asked about."""

    @property
    def calls(self) -> list[Invocation]:
        return [*self.listings, *(read.invocation for read in self.reads)]


def wording_of(asked: Asked) -> tuple[str, str]:
    """What a question leans on, and its own words. Places count from the start of the two together."""
    return plain(asked.standing_alone.removesuffix(asked.text)), plain(asked.text)


def consult(asked: Asked, setup: Setup, glossary: Glossary, reach: Reach, pick: Picker | None) -> Consulted:
    catalogs = {server: reach.catalog(ServerName(server=server)) for server in sorted(setup.servers)}
    tools = []
    for server, catalog in catalogs.items():
        allowed = setup.servers[server]
        if catalog.error:
            # The config alone may show that a question was for this server, and that its silence matters.
            tools += [
                Tool(server=server, spec=Described(name=name), use=use, listers=use.ids)
                for name, use in allowed.items()
            ]
        else:
            tools += tools_of(server, allowed, catalog.tools)
    tool = choose(asked, tools, glossary, pick)
    found = Consulted(unreachable=tuple(server for server, each in catalogs.items() if each.error), tool=tool)
    if tool is None:
        return found
    if error := catalogs[tool.server].error:
        return found.model_copy(update={"gap": Gap(kind="failed", error=error)})
    return found.model_copy(update=_Filling(tool, asked, glossary, reach).outcome())


class _Filling:
    def __init__(self, tool: Tool, asked: Asked, glossary: Glossary, reach: Reach) -> None:
        before, own = wording_of(asked)
        self._tool, self._rest, self._glossary, self._reach = tool, before + own, glossary, reach
        self._survey: str | None = None
        self._own_from = len(before)
        self._places: tuple[tuple[int, int], ...] = ()
        self._listings: dict[str, Invocation] = {}
        self._chosen: dict[str, tuple[Option, ...]] = {}

    def outcome(self) -> dict[str, object]:
        gap = self._fill()
        reads = () if gap else tuple(map(self._read, product(*self._chosen.values())))
        return {
            "listings": tuple(self._listings.values()),
            "reads": reads,
            "gap": gap,
            "places": self._places,
            "survey": self._survey,
        }

    def _fill(self) -> Gap | None:
        tool = self._tool
        for each in tool.spec.parameters:
            if each.required and not (each.options or each.name in list(tool.listers)[:MAX_LISTINGS]):
                return Gap(kind="unfillable", parameter=each.name)
        missed: list[tuple[Parameter, tuple[Option, ...], Named]] = []
        # Enums first: one that is missing saves the call to a listing.
        for each in sorted(tool.spec.parameters, key=lambda each: not each.options):
            options = each.options
            if missed and missed[0][0].options and not options:
                break
            if not options and each.name in list(tool.listers)[:MAX_LISTINGS]:
                call = Invocation(server=tool.server, tool=tool.listers[each.name])
                if (listing := self._reach.tool(self._listings.setdefault(call.tool, call))).error:
                    return Gap(kind="failed", error=listing.error or "")
                options = options_in(listing.result, each.name)
            found = self._find(options, listed=not each.options)
            if found.chosen and len(found.chosen) * prod(map(len, self._chosen.values())) <= MAX_READS:
                self._chosen[each.name], self._rest = found.chosen, without(self._rest, found.places)
                self._places += found.places
            elif 0 < len(options) <= MAX_SURVEYED and not found.chosen and (survey := self._surveys(each)):
                self._chosen[each.name], self._survey = found.similar or options, survey
            elif each.required or found.chosen:
                missed.append((each, options, found))
        return self._gap(*missed[0]) if missed else None

    def _find(self, options: tuple[Option, ...], *, listed: bool) -> Named:
        tool = self._tool
        # The config's words may be names that the listing lacks, so they qualify a listed name like any other word.
        known = tool.values | (held_by(tool.spec.description) | tool.title if listed else tool.told)
        find = partial(
            named, options=options, glossary=self._glossary, known=known, kinds=tool.use.verbatim and not listed
        )
        found = find(self._rest)
        # A follow-up that names a thing is about that one alone, even if it is not listed.
        own = find(self._rest[self._own_from :]) if self._own_from else found
        if not (own.chosen or own.similar) or own is found:
            return found
        places = {*found.places, *((start + self._own_from, end + self._own_from) for start, end in own.places)}
        return own._replace(places=tuple(sorted(places)))

    def _surveys(self, parameter: Parameter) -> str | None:
        """Only if the tool takes nothing else, and knows every word of the question."""
        alone = self._tool.spec.parameters == (parameter,) and not parameter.options
        known = not Words(self._rest, self._glossary).outside(self._tool.told)
        return surveyed_by(self._rest) if alone and known else None

    def _gap(self, parameter: Parameter, options: tuple[Option, ...], found: Named) -> Gap:
        similar = found.chosen or found.similar
        names = held_by(*(name for option in similar for name in option.names))
        unknown = Words(self._rest, self._glossary).outside(self._tool.told | self._tool.values | names)
        unlisted = not found.chosen and bool(unknown or (labels_in(self._rest) and not found.alike))
        choices = [option.names[0] for option in similar or options]
        return Gap(
            kind="unlisted" if unlisted or not options else "unnamed",
            parameter=parameter.name,
            choices=(*choices[:MOST_SHOWN], *["…"][: len(choices) > MOST_SHOWN]),
            near=bool(similar) and not unknown[1:],
        )

    def _read(self, options: tuple[Option, ...]) -> Read:
        arguments = {name: option.value for name, option in zip(self._chosen, options, strict=True)}
        invocation = Invocation(server=self._tool.server, tool=self._tool.spec.name, arguments=arguments)
        self._reach.tool(invocation)
        return Read(invocation=invocation, name=", ".join(option.names[0] for option in options))
