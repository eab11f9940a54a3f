// Trying a rule on a case.

import { call } from "../../lib/api.js";
import { h, put } from "../../lib/dom.js";
import { factLines } from "../../lib/exact.js";
import { t, term } from "../../lib/i18n.js";
import { reasonInUsersWords } from "../../lib/messages.js";
import { button } from "../controls.js";
import { newOutlet, task } from "../feedback.js";
import { card, code, facts, form, prose } from "../layout.js";
import { badge } from "../outcome.js";
import { factFields } from "./facts.js";
import { findingsNotice } from "./findings.js";

const outcome = ({ verdict, status, reason, missing, values }, data) => [
  h("p", { class: "row" }, badge(verdict === "ALLOW" && status === "broken" ? "warning" : verdict), term("status", status)),
  prose("p", reasonInUsersWords(reason)),
  facts([
    [t("verdict.missing"), code(missing.join(", "))],
    [t("rule.let"), code(Object.entries(values ?? {}).map((pair) => pair.join(" = ")).join(", "))],
    [t("trial.read"), code(factLines(data).join(", "))],
  ]),
];

/**
 * `rule` gives the rule as it stands, and `keep`, if given, takes a case as an example.
 * When the rule changes, call the card's `clear` for the result and `refresh` for the facts.
 */
export function trial(rule, { signal, keep, title = t("trial.title") }) {
  const [fields, outlet, run] = [h("div", { class: "fields" }), newOutlet(), h("button", {}, t("trial.run"))];
  const cells = Object.create(null);
  const doubts = newOutlet();
  let drawn;
  const read = async (given, typed) => {
    const found = await call("rules/case", {}, { body: { rule: given, cells: typed }, signal });
    const wanted = JSON.stringify([found.facts, found.choices]);
    if (drawn !== wanted) put(fields, factFields(found, cells));
    drawn = wanted;
    put(doubts, findingsNotice(found.findings));
    return found.data;
  };
  const submit = task({ button: run, outlet, waiting: t("loading") }, async () => {
    const given = rule();
    const data = await read(given, cells);
    const result = await call("rules/try", {}, { body: { rule: given, data }, signal });
    const save = () => {
      keep({ data, verdict: result.verdict });
      put(outlet, t("trial.kept"));
    };
    return h("div", { class: "stack result" }, outcome(result, data), keep && h("p", {}, button(t("trial.keep"), save)));
  });
  const box = form({ class: "stack", oninput: () => put(outlet) }, submit, fields, h("p", {}, run));
  // A rule that is half written has no facts yet. Trying it says why.
  const refresh = () => Promise.resolve().then(() => read(rule(), {})).catch(() => {});
  const clear = () => put(outlet);
  refresh();
  return Object.assign(card({ title, lead: t("trial.lead") }, keep && doubts, box, outlet), { refresh, clear });
}
