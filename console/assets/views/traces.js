// Past requests, newest first. The page and the filter are in the address, so Back and bookmarks work.

import { call } from "../lib/api.js";
import { download, h } from "../lib/dom.js";
import { factLines } from "../lib/exact.js";
import { sheet } from "../lib/files.js";
import { clockTime, moment, number, percent } from "../lib/format.js";
import { languageOf, t, term } from "../lib/i18n.js";
import { period } from "../lib/period.js";
import { traceHref } from "../lib/router.js";
import { called, may, session } from "../lib/session.js";
import { dayInput, filters, input, pager, select } from "../parts/controls.js";
import { action, newOutlet, nothing, notice } from "../parts/feedback.js";
import { field, page, table } from "../parts/layout.js";
import { badge } from "../parts/outcome.js";

const PAGE_SIZE = 25;
const OUTCOMES =
  "assert hedge ask refuse defer ALLOW DENY NEEDS_CONFIRMATION NOT_APPLICABLE failure erased altered".split(" ");
const COLUMNS = ["time", "trace_id", "caller", "text", "outcome", "confidence"];
const LATER_COLUMNS = ["response", "source", "follows", "time_zone"];
const PATIENCE_MS = 2000;
const OVERRIDE_COLUMNS = ["verdict", "reason", "by", "time"];

/** A check's text is its kind and then its facts as JSON. A long one is cut short, and stays as it is. */
function subjectOf({ type, text }) {
  const at = text.indexOf(" {");
  try {
    return type === "verdict" ? [text.slice(0, at), ...factLines(JSON.parse(text.slice(at)))].join(" · ") : text;
  } catch {
    return text;
  }
}

const link = (row) =>
  h("a", { class: "clamped", href: traceHref(row.trace_id), lang: languageOf(row.text) }, row.text ? subjectOf(row) : row.trace_id);

const aside = (text) => text && h("p", { class: "muted small clamped", lang: languageOf(text) }, text);

const request = (row) => [
  aside(row.follows && t("traces.after", { question: row.follows.join(" → ") })),
  link(row),
  aside(row.source && row.response),
  row.override && overridden(row.override),
];

const overridden = ({ verdict, reason, by }) =>
  h("p", { class: "small clamped" }, t("trace.overridden", { verdict: term("outcome", verdict) }), ` · ${called(by)} · ${reason}`);

const confidence = (row) => ["assert", "hedge"].includes(row.outcome) && percent(row.confidence);

const search = ({ q, outcome, caller, from, to }, everyones) =>
  filters("traces", [
    field(t("filter.words"), input({ type: "search", name: "q", value: q })),
    field(
      t("traces.outcome"),
      select([["", t("filter.any")], ...OUTCOMES.map((each) => [each, term("outcome", each)])], outcome, {
        name: "outcome",
      }),
    ),
    everyones && field(t("trace.caller"), input({ name: "caller", value: caller, maxlength: 64 })),
    field(t("filter.from"), dayInput({ name: "from", value: from })),
    field(t("filter.to"), dayInput({ name: "to", value: to })),
  ]);

/** Every trace that matches, and not just the page. */
async function saveSheet(wanted, signal) {
  const header = [...COLUMNS, "override", ...OVERRIDE_COLUMNS.slice(1).map((name) => `override_${name}`), ...LATER_COLUMNS];
  const time_zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const pick = (names, row) => names.map((name) => (name === "time" && row ? clockTime(row.time) : row?.[name]));
  const cells = (row) => [
    ...pick(COLUMNS, row),
    ...pick(OVERRIDE_COLUMNS, row.override),
    ...pick(LATER_COLUMNS, { ...row, follows: row.follows?.join("\n"), time_zone }),
  ];
  const rows = [];
  let before;
  do {
    const found = await call("traces", { ...wanted, before, limit: 200 }, { signal });
    rows.push(...found.traces.map(cells));
    before = found.next;
  } while (before);
  download("traces.csv", sheet([header, ...rows]));
  return notice({ tone: "neutral", symbol: "download", title: t("traces.saved", { count: number(rows.length) }) });
}

/** The server looks at only so many traces a call. This goes on until it has some, and for a moment longer to fill the page. */
async function pageOf(wanted, before, signal) {
  const [traces, began] = [[], performance.now()];
  let next = before;
  do {
    const found = await call("traces", { ...wanted, before: next, limit: PAGE_SIZE - traces.length }, { signal });
    traces.push(...found.traces);
    next = found.next;
  } while (next && traces.length < PAGE_SIZE && (!traces.length || performance.now() - began < PATIENCE_MS));
  return { traces, next };
}

export async function traces({ query, signal }) {
  const { q, outcome, caller, before } = query;
  const wanted = { q, outcome, caller, ...period(query) };
  session.memory.search = query;
  const found = await pageOf(wanted, before, signal);
  const everyones = may(["audit"]);
  const columns = [
    { label: t("traces.request"), cell: request, class: "main" },
    { label: t("traces.outcome"), cell: (row) => badge(row.outcome), class: "tight" },
    { label: t("confidence"), cell: confidence, class: "figure" },
    ...(everyones ? [{ label: t("trace.caller"), cell: (row) => called(row.caller), class: "short" }] : []),
    { label: t("trace.time"), cell: (row) => moment(row.time), class: "tight muted" },
  ];
  const outlet = newOutlet();
  const look = { label: t("traces.csv"), symbol: "download", outlet, waiting: t("traces.collecting") };
  const empty = Object.keys(query).length ? t("traces.noMatch") : t("traces.none");
  return page(
    {
      title: t("nav.traces"),
      lead: everyones ? t("traces.everyones") : t("traces.own"),
      actions: action(look, () => saveSheet(wanted, signal)),
    },
    outlet,
    search(query, everyones),
    found.traces.length
      ? h("div", { class: "card flush" }, table(t("nav.traces"), columns, found.traces))
      : nothing(empty),
    pager("traces", query, "before", found.next, [t("traces.newest"), t("traces.older")]),
  );
}
