// What waits for an owner: deferred questions, reported answers, unconfirmed checks and proposed rules.

import { call } from "../lib/api.js";
import { h, put } from "../lib/dom.js";
import { moment, number, percent } from "../lib/format.js";
import { t, term } from "../lib/i18n.js";
import { reasonInUsersWords } from "../lib/messages.js";
import { href, traceHref } from "../lib/router.js";
import { may, session } from "../lib/session.js";
import { caution, later, nothing } from "../parts/feedback.js";
import { audienceBadges } from "../parts/groups.js";
import { heldAnswer } from "../parts/knowledge/answers.js";
import { page, prose } from "../parts/layout.js";
import { markMade, sendMark } from "../parts/marking.js";
import { badge } from "../parts/outcome.js";
import { answering } from "../parts/review/answering.js";
import { correcting, correctionDraft } from "../parts/review/correcting.js";
import { close, traceLink, waiting } from "../parts/review/item.js";
import { naming } from "../parts/review/naming.js";
import { proposal } from "../parts/review/proposals.js";
import { span } from "../parts/review/span.js";
import { subject } from "../parts/verdict.js";

const TABS = ["deferred", "reported", "unconfirmed", "outdated", "proposed"];
const MOST_GROUPED = 2000;

const dismissal = (item, ids) => item.button(t("review.dismiss"), () => close(ids).then((made) => item.closed([made], t("review.dismissed"))));

/** A trace names its asker, so a reviewer opens one only with the role audit. */
const andTrace = (id) => may(["audit"]) && [" · ", traceLink(id)];

const near = ({ name, audience }) =>
  h("p", { class: "muted small" }, t("review.nearest", { name }), " ", audienceBadges(audience.length ? [audience] : []));

const context = ({ follows }) => follows && prose("p", t("traces.after", { question: follows.join(" → ") }), "muted small");

/** A follow-up means nothing alone, so what is offered for storing has the questions before it. */
const inFull = (text, follows = []) => [...follows, text].join(" ");

function group({ count, callers, last_asked, wordings, trace_ids, nearest }) {
  const linked = ({ trace_id, text }) => (may(["audit"]) ? h("a", { href: traceHref(trace_id) }, prose("span", text)) : prose("span", text));
  const wording = (each) => h("li", {}, h("span", { class: "muted times" }, `${number(each.count)} ×`), h("div", {}, context(each), linked(each)));
  return waiting(
    h("div", {}, context(wordings[0]), prose("h2", wordings[0].text)),
    [
      h(
        "p",
        { class: "muted small" },
        h("strong", {}, t("review.asked", { count: number(count) })),
        ` · ${t("review.callers", { count: number(callers) })} · `,
        moment(last_asked),
        wordings.length === 1 && andTrace(wordings[0].trace_id),
      ),
      nearest && near(nearest),
      wordings.length > 1 && h("ul", { class: "wordings" }, wordings.map(wording)),
    ],
    (item) => [
      answering(item, t("review.write"), wordings.map(({ text, follows }) => inFull(text, follows)), trace_ids),
      dismissal(item, trace_ids),
    ],
  );
}

function report({ question, follows, response, decision, confidence, source_uri, mark, nearest }) {
  const reported = decision !== "defer" && nearest?.name.startsWith("answers/");
  const id = mark.trace_id;
  const confirm = async () => mark.by_owner || sendMark(id, false, "");
  return waiting(
    h("div", {}, context({ follows }), prose("h2", question)),
    [
      h("p", { class: "muted small" }, badge(decision), decision !== "defer" && ` · ${percent(confidence)} · ${source_uri}`, andTrace(id)),
      prose("blockquote", response, "reported"),
      h("div", {}, markMade({ ...mark, by: mark.by || t("review.asker") })),
    ],
    (item) => [
      answering(item, t("review.writeRight"), [inFull(question, follows)], [id], { beforehand: confirm, reported }),
      item.button(t("review.isWrong"), () => confirm().then(() => close([id])).then((made) => item.closed([made], t("review.wasWrong")))),
      item.button(t("review.isRight"), () => sendMark(id, true).then(() => item.done(t("review.wasRight")))),
    ],
  );
}

function unconfirmed({ trace_id: id, time, caller, reason, missing, unnamed = {}, subject: given }) {
  return waiting(
    prose("h2", missing.length ? t("review.needs", { facts: missing.join(", ") }) : reasonInUsersWords(reason)),
    [
      h("p", { class: "muted small" }, caller && `${caller} · `, moment(time), andTrace(id)),
      subject(given),
      missing.length > 0 && prose("p", reasonInUsersWords(reason), "muted small"),
      naming(Object.entries(unnamed), given.scope),
    ],
    (item) => [
      item.opener(t("review.decide"), () => correcting(id, "NEEDS_CONFIRMATION", item), correctionDraft(id)),
      dismissal(item, [id]),
    ],
  );
}

function outdatedRule({ rule_id: id, statement, source, unconfirmed_from: day }) {
  const confirm = (item) => call("rules/confirm", {}, { body: { rule_ids: [id] } }).then(() => item.done(t("clause.confirmed")));
  return waiting(
    prose("h2", `${id}: ${statement}`),
    [prose("p", t("clause.changed", { source, day })), h("p", {}, h("a", { href: href("rules/{id}", { id }) }, t("clause.compare")))],
    (item) => item.button(t("clause.confirm"), () => confirm(item)),
  );
}

const list = (rows, draw, empty = t("review.none")) => (rows.length ? h("ul", { class: "stack" }, rows.map(draw)) : nothing(empty));

/** Once for each version of the knowledge. The list stays usable meanwhile, and an answered question's item says so in place. */
async function recheck({ recheck: version, groups }, body, shown) {
  if (!version || session.memory.rechecked === version) return null;
  const { answered } = await call("review/recheck", {}, { body });
  session.memory.rechecked = version;
  groups.forEach(({ trace_ids }, index) => {
    const own = answered.filter((each) => each.trace_ids.some((id) => trace_ids.includes(id)));
    if (!own.length) return;
    const settled = new Set(own.flatMap((each) => each.trace_ids));
    const quoted = own.map(({ text, response, source_uri }) => [
      trace_ids.length > 1 && prose("p", text, "muted small"),
      prose("p", response),
      prose("p", source_uri, "muted small"),
    ]);
    const { item } = shown.children[index];
    const isWhole = trace_ids.every((id) => settled.has(id));
    put(item.outlet, isWhole ? item.closed(own, t("review.nowAnswered"), quoted) : caution(t("review.someAnswered"), quoted));
  });
}

export async function review({ query, signal }) {
  const tab = TABS.includes(query.tab) ? query.tab : TABS[0];
  const { since, chooser } = span("review", query);
  const body = { since, grouped: query.all && MOST_GROUPED };
  const queue = await call("review/queue", {}, { body, signal });
  const queues = {
    deferred: [queue.groups, group, queue.more_groups > 0 || queue.more_questions],
    reported: [queue.reports, report, queue.more_reports],
    unconfirmed: [queue.cases, unconfirmed, queue.more_cases],
    outdated: [[...queue.outdated_rules, ...queue.outdated_answers], (each) => (each.rule_id ? outdatedRule(each) : heldAnswer(each))],
  };
  const link = (name) => {
    const [rows, , more] = queues[name] ?? [];
    const count = rows && h("span", { class: "count" }, `${rows.length}${more ? "+" : ""}`);
    const attributes = { href: href("review", { days: query.days, tab: name }), "aria-current": name === tab && "page" };
    return h("a", attributes, term("review.tab", name), " ", count);
  };
  const [rows, draw, more] = queues[tab] ?? [];
  const proposed = async () => (await call("rules/proposals", {}, { body: {}, signal })).proposals;
  const shown = rows && list(rows, draw, t(queue.withheld ? "review.noneOwn" : "review.none"));
  const tabs = h("nav", { class: "queues", "aria-label": t("review.queues") }, TABS.map(link));
  shown?.addEventListener("handled", () => {
    const left = shown.querySelectorAll(":scope > :not(.handled)").length;
    tabs.querySelector("[aria-current] .count").textContent = `${left}${more ? "+" : ""}`;
  });
  return page(
    { title: t("nav.review"), lead: t("review.lead"), actions: chooser },
    tabs,
    h("p", { class: "muted" }, term("review.about", tab)),
    tab === "deferred" && later(recheck(queue, body, shown), t("review.rechecking")),
    shown ?? later(proposed().then((found) => list(found, proposal, t("review.noProposals")))),
    rows && queue.withheld > 0 && h("p", { class: "muted small" }, t("review.withheld", { count: number(queue.withheld) })),
    more && h("p", { class: "muted" }, t("review.more")),
    tab === "deferred" && queue.more_questions && !query.all &&
      h("p", {}, h("a", { href: href("review", { ...query, all: 1 }) }, t("review.groupMore", { count: number(MOST_GROUPED) }))),
  );
}
