// A rule for reading, and how two revisions of it differ.

import { h } from "../../lib/dom.js";
import { factLines, showCell } from "../../lib/exact.js";
import { t, term } from "../../lib/i18n.js";
import { compared } from "../diff.js";
import { facts, prose } from "../layout.js";

const TONES = { effective: "good", approved: "inquiry", draft: "caution" };

export const standing = (status) =>
  h("span", { class: `badge ${TONES[status] ?? "neutral"}` }, term("standing", status));

export const scopeText = (scope) =>
  Object.entries(scope)
    .map(([name, values]) => `${name}: ${values.join(" | ")}`)
    .join(", ");

function lookupText({ inputs, outputs, rows, otherwise }) {
  const results = (cells) => outputs.map((name, at) => `${name} = ${showCell(cells[at] ?? null)}`).join(", ");
  const tests = (cells) => inputs.map((name, at) => `${name}: ${showCell(cells[at] ?? null)}`).join(", ");
  const lines = rows.map((cells) => `${tests(cells)} → ${results(cells.slice(inputs.length))}`);
  return [...lines, ...(otherwise ? [`${t("lookup.otherwise")} → ${results(otherwise)}`] : [])].join("\n");
}

function lookupGrid({ inputs, outputs, rows, otherwise }) {
  const cell = (value, at) => h("td", { class: at >= inputs.length && "output" }, showCell(value ?? null));
  const last = otherwise && h("tr", {}, h("td", { colspan: inputs.length }, t("lookup.otherwise")), otherwise.map((value) => cell(value, Infinity)));
  const heads = h("tr", {}, [...inputs, ...outputs].map((name) => h("th", { scope: "col" }, name)));
  const body = h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map(cell))), last);
  const table = h("table", { "aria-label": t("rule.table") }, h("thead", {}, heads), body);
  return h("div", { class: "lookup" }, h("div", { class: "grid", tabindex: 0 }, table));
}

function totalText([name, { per, year_starts, ...formulas }]) {
  const parts = { ...formulas, per: term("per", per ?? ""), year_starts: year_starts > 1 ? year_starts : null };
  const said = Object.entries(parts).map(([part, value]) => [term("totals", part), [value].flat().join(" | ")]);
  return `${name}: ${said.filter(([, value]) => value).map((pair) => pair.join(": ")).join(" · ")}`;
}

function declarationText({ fact, type, min, max, open, values }) {
  const named = Object.entries(values).map(([value, aliases]) => [value, ...aliases].join(" = "));
  const bounds = [min && `${t("declares.min")}: ${min}`, max && `${t("declares.max")}: ${max}`];
  return [fact, type && term("factKind", type), ...bounds, ...named, open && t("declares.open")].filter(Boolean).join("\n");
}

function procedureText({ transitions, ...settings }) {
  const set = Object.entries(settings).filter(([, value]) => value?.length);
  return [
    ...set.map(([name, value]) => `${term("procedure", name)}: ${[value].flat().join(" | ")}`),
    ...transitions.map(({ at, event, to, when }) => `${at.join(" | ")} → ${event}${when ? ` (${when})` : ""} → ${to}`),
  ].join("\n");
}

export function exampleText({ name, data, as_of, verdict, status, missing }) {
  const expected = [term("outcome", verdict), status && term("status", status), missing?.join(", ")];
  return `${[name, as_of, factLines(data).join(", ")].filter(Boolean).join(" · ")} → ${expected.filter(Boolean).join(" · ")}`;
}

const FORMULAS = ["applies_when", "let", "procedure", "expression", "exception", "examples"];

/** Every field as text, in reading order. */
const texts = (rule) => ({
  statement: rule.statement,
  declares: rule.declares && declarationText(rule.declares),
  applies_when: rule.applies_when,
  let: Object.entries(rule.let)
    .map(([name, formula]) => `${name} = ${formula}`)
    .join("\n"),
  totals: Object.entries(rule.totals ?? {}).map(totalText).join("\n"),
  table: rule.table && lookupText(rule.table),
  procedure: rule.procedure && procedureText(rule.procedure),
  expression: rule.expression,
  exception: rule.exception,
  kind: !rule.declares && term("kind", rule.kind),
  modality: term("modality", rule.modality),
  severity: term("severity", rule.severity),
  scope: scopeText(rule.scope),
  valid_from: rule.valid_from,
  valid_until: rule.valid_until,
  reversible: rule.reversible && t("verdict.yes"),
  source: rule.source && Object.values(rule.source).filter(Boolean).join(" · "),
  audience: rule.audience?.join(", "),
  tags: rule.tags.join(", "),
  notes: rule.notes,
  examples: rule.examples.map(exampleText).join("\n"),
});

export function summary(rule) {
  const { statement, ...rest } = texts(rule);
  const shown = (name, text) =>
    text && (name === "table" ? lookupGrid(rule.table) : prose(FORMULAS.includes(name) ? "code" : "span", text));
  return [
    prose("p", statement, "asked"),
    facts(Object.entries(rest).map(([name, text]) => [term("rule", name), shown(name, text)])),
  ];
}

export function changes(before, after) {
  const [old, now] = [before, after].map(texts);
  const changed = Object.keys(now).filter((name) => (old[name] || "") !== (now[name] || ""));
  const item = (name) => h("li", {}, h("h3", {}, term("rule", name)), compared(old[name] || "", now[name] || ""));
  return changed.length ? h("ol", { class: "items" }, changed.map(item)) : h("p", { class: "muted" }, t("rules.same"));
}
