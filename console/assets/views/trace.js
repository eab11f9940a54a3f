// One request as it was recorded: what was said, what it rested on, and how it was reached.

import { call, request } from "../lib/api.js";
import { isOwnAnswer } from "../lib/conversation.js";
import { download, h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { t, term } from "../lib/i18n.js";
import { inUsersWords } from "../lib/messages.js";
import { href, traceHref } from "../lib/router.js";
import { called, may, session } from "../lib/session.js";
import { answerCard } from "../parts/answer.js";
import { link } from "../parts/controls.js";
import { action, newOutlet, notice } from "../parts/feedback.js";
import { graph } from "../parts/graph.js";
import { card, code, disclosure, facts, json, page, prose } from "../parts/layout.js";
import { marking } from "../parts/marking.js";
import { outcomeCard } from "../parts/outcome.js";
import { replay } from "../parts/replay.js";
import { withCorrections } from "../parts/review/correcting.js";
import { timeline } from "../parts/stages.js";
import { subject, verdictCard } from "../parts/verdict.js";

/** A link to an earlier turn, by its words. Its id stands in for one that is erased. */
async function turnLink(id, signal) {
  const found = await call("traces/{id}", { id }, { signal }).catch(() => null);
  return h("a", { href: traceHref(id) }, found ? prose("span", found.input.text) : code(id));
}

async function given({ input, caller, record, trace_id }, signal) {
  const earlier = input.previous_trace_id;
  return card(
    { title: t("traces.request") },
    "data" in input ? subject(input) : prose("p", input.text, "asked"),
    facts([
      [t("trace.caller"), called(caller)],
      [t("trace.time"), moment(record.time)],
      [t("trace.asOf"), input.as_of],
      [t("trace.follows"), earlier && (await turnLink(earlier, signal))],
      [t("trace.id"), code(trace_id)],
    ]),
  );
}

function outcome({ input, reply, failure, trace_id }, visit) {
  if (reply?.verdict) return withCorrections(trace_id, reply.verdict, verdictCard(reply), visit);
  if (reply) return answerCard({ ...reply, as_of: input.as_of }, marking(trace_id, reply, { recall: true }));
  const where = facts([
    [t("trace.stage"), term("stage", failure.stage)],
    [t("trace.status"), failure.status],
  ]);
  return outcomeCard("failure", {}, prose("p", inUsersWords(failure.message)), where);
}

function versions({ versions: { models, providers, ...rest }, input_hash }) {
  return card(
    { title: t("trace.versions"), lead: t("trace.versionsLead") },
    facts([
      [t("trace.inputHash"), code(input_hash)],
      ...Object.entries(rest).map(([name, version]) => [term("version", name), code(version)]),
      ...[models, providers ?? {}].flatMap(Object.entries).map(([role, model]) => [t("version.model", { role }), code(model)]),
    ]),
  );
}

function place({ shard, seq, hash, prev, commitment }) {
  return card(
    { title: t("trace.record"), lead: t("trace.recordLead") },
    facts([
      [t("record.place"), t("record.at", { shard, seq })],
      [t("record.hash"), code(hash)],
      [t("record.prev"), code(prev)],
      [t("record.commitment"), code(commitment)],
    ]),
  );
}

/** The server's bytes are saved as they came: parsing them could change a number, and so break the proof. */
async function saveReceipt(id, signal) {
  const name = `receipt-${id}.json`;
  download(name, await (await request("traces/{id}/receipt", { id }, { signal })).blob());
  return notice(
    { tone: "neutral", symbol: "download", title: t("receipt.saved") },
    h("p", {}, t("receipt.check")),
    code(`konkyo audit check ${name} --public-key FILE`),
  );
}

export async function trace(visit) {
  const { params, signal } = visit;
  const found = await call("traces/{id}", params, { signal });
  const { reply, trace_id: id } = found;
  const outlet = newOutlet();
  const look = { label: t("receipt.download"), symbol: "download", outlet, waiting: t("receipt.making") };
  const receipt = action(look, () => saveReceipt(id, signal));
  const onward = may(["ask"]) && isOwnAnswer(found) && link(t("ask.reopen"), href("ask", { after: id }), "bubble");
  const back = { href: href("traces", session.memory.search), label: t("nav.traces") };
  return page(
    { title: t("trace.title"), back, actions: [onward, receipt] },
    outlet,
    await given(found, signal),
    await outcome(found, visit),
    reply?.genealogy.edges.length > 0 && card({ title: t("graph.title"), lead: t("graph.lead") }, graph(reply.genealogy)),
    card(
      { title: t("trace.stages"), lead: t("trace.stagesLead") },
      found.withheld
        ? notice({ tone: "neutral", symbol: "void", title: t("trace.withheld") })
        : [timeline(found), disclosure(t("trace.observations"), () => json(found.observations))],
    ),
    !found.withheld && replay(id, signal),
    reply && versions(reply),
    place(found.record),
  );
}
