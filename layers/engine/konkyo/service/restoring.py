"""After a restore: erasing, purging, holding and restricting again what the backup did not know of."""

from pydantic_core import to_json

from konkyo.audit import holds, restore, sealing, tallies
from konkyo.audit.chain import Event
from konkyo.audit.checks import Unproven
from konkyo.audit.erasure import Eraser, forget_callers
from konkyo.audit.tree import Tree
from konkyo.contract.audit import RESTORED, Epoch
from konkyo.contract.holds import Safeguard
from konkyo.contract.operation import Nothing
from konkyo.pipeline.safeguarding import restrict_again
from konkyo.service import jobs
from konkyo.service.aftermath import TEXT_FREE
from konkyo.service.core import Call, handles
from konkyo.service.purges import postpone, purge_documents


@handles(RESTORED)
def restored(call: Call, _: Nothing) -> Epoch:
    store, chain = call.engine.store, call.engine.chain
    sealing.seal(store, sealing.Order(restored={}))
    known = Tree(store).gaps
    loss = restore.loss(store)
    # Erased again before the epoch is signed, so that running this again after a crash finds the same loss.
    count = sum(Eraser(store, chain, call.caller.name, e.ground, again=True).erase(e.ids) for e in loss.erasures)
    if documents := {address for each in loss.erasures for address in each.documents}:
        count += purge_documents(call, documents, again=True)
    _safeguard_again(call, loss.safeguards)
    if loss.erasures:
        forget_callers(store)
    if loss.kept:
        chain.append(Event("restore", call.caller.name, {"kept": to_json(loss.kept)}))
        store.blobs.delete(tallies.FOLDER)
    jobs.drop_text(store, TEXT_FREE)
    if problems := sealing.seal(store, sealing.Order(restored=loss.kept)).problems:
        raise Unproven(f"the log cannot be sealed. {problems[0]}")
    return Epoch(gaps=Tree(store).gaps[len(known) :], erased=count)


def _safeguard_again(call: Call, forgotten: list[Safeguard]) -> None:
    for each in forgotten:
        if each.purge and not each.purge.done:
            postpone(call, each.purge)
        elif state := each.hold or each.purge:
            holds.save(call.engine.store.catalog, call.engine.chain, call.caller.name, state)
    restrictions = [restriction for each in forgotten for restriction in each.restrictions]
    restrict_again(call.engine, restrictions, call.caller.name, call.progress)
