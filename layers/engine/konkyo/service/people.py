"""Listing and changing people, and listing refusals."""

from itertools import islice

from konkyo.contract import people as contract
from konkyo.contract.operation import Nothing
from konkyo.identity.people import Directory, StoredPerson
from konkyo.service.core import Call, handles


def directory(call: Call) -> Directory:
    return Directory(call.engine.store.catalog, call.engine.chain)


@handles(contract.LIST_PEOPLE)
def list_people(call: Call, _: Nothing) -> contract.People:
    return contract.People(people=directory(call).everyone())


@handles(contract.LIST_NAMES)
def list_names(call: Call, _: Nothing) -> contract.Names:
    people = directory(call).everyone()
    return contract.Names(names={person.name: person.display_name for person in people if person.display_name})


@handles(contract.CHANGE_PERSON)
def change_person(call: Call, request: contract.PersonChange) -> contract.Person:
    def change(stored: StoredPerson) -> StoredPerson:
        stored = stored.having(**request.model_dump(exclude={"name", "sign_out", "forget"}, exclude_none=True))
        if request.forget:
            stored = stored.having(display_name="", email="")
        return stored.with_sessions({}) if request.sign_out or request.forget else stored

    return directory(call).edit(request.name, call.caller.name, "change", change).person


@handles(contract.LIST_REFUSALS)
def list_refusals(call: Call, query: contract.RefusalQuery) -> contract.RefusalPage:
    return contract.RefusalPage(refusals=list(islice(call.service.refusals.recent(query.before), query.limit)))
