"""Exporting one person's records."""

from konkyo.audit import disclosure
from konkyo.contract.disclosure import EXPORT_PERSON, PersonPage, PersonQuery
from konkyo.service.core import Call, handles


@handles(EXPORT_PERSON)
def export_person(call: Call, query: PersonQuery) -> PersonPage:
    return disclosure.page(call.engine.store, call.engine.chain, query, call.caller.name)
