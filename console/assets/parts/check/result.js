// A checked sheet: its counts, the rows that need attention first, and the result as a file.

import { upload } from "../../lib/api.js";
import { download, h, put } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";
import { may } from "../../lib/session.js";
import { button } from "../controls.js";
import { action, newOutlet, nothing, success } from "../feedback.js";
import { card, disclosure, gradually } from "../layout.js";
import { badge } from "../outcome.js";
import { naming } from "../review/naming.js";
import { checkedRow, needsAttention, standingOf } from "./rows.js";

const GRAVEST_FIRST = ["DENY", "NEEDS_CONFIRMATION", "ERROR", "NOT_APPLICABLE", "ALLOW", "SKIPPED"];
const MOST_VALUES = 20;

function counts({ rows }) {
  const by = Map.groupBy(rows, standingOf);
  const count = (outcome) => by.has(outcome) && h("span", {}, badge(outcome), " ", number(by.get(outcome).length));
  return [GRAVEST_FIRST.map(count), h("strong", {}, t("check.left", { count: number(rows.filter(needsAttention).length) }))];
}

function saving(sheet, suffix, outlet, signal) {
  const look = { label: t(`check.save.${suffix}`), symbol: "download", primary: suffix === "xlsx", outlet, waiting: t("loading") };
  return action(look, async (progress) => {
    const { name, data } = await upload("write_sheet", "sheets/write", { body: { sheet, suffix }, signal, progress });
    const bytes = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
    download(name, new Blob([Uint8Array.from(bytes, (each) => each.charCodeAt(0))]));
    return success(t("check.saved", { name }));
  });
}

function unnamed({ rows }, scope, signal) {
  const pairs = new Map(rows.flatMap((row) => Object.entries(row.unnamed)).map((pair) => [JSON.stringify(pair), pair]));
  const forms = may(["edit"]) && naming([...pairs.values()].slice(0, MOST_VALUES), scope, signal);
  return forms && card({ title: t("naming.title"), lead: t("naming.lead") }, forms);
}

/** `again` checks the same rows once more. */
export function result({ sheet, scope }, again, signal) {
  const [tally, outlet] = [h("p", { class: "row tally" }, counts(sheet)), newOutlet()];
  const draw = (row) => checkedRow(sheet, row, () => put(tally, counts(sheet)));
  if (!sheet.name) return [card({ title: t("check.result") }, h("ol", { class: "items" }, draw(sheet.rows[0]))), unnamed(sheet, scope, signal)];
  const rank = (row) => GRAVEST_FIRST.indexOf(row.outcome);
  const first = sheet.rows.filter((row) => needsAttention(row) || row.override).sort((a, b) => rank(a) - rank(b));
  const rest = sheet.rows.filter((row) => !needsAttention(row) && !row.override);
  const files = ["xlsx", "csv"].map((suffix) => saving(sheet, suffix, outlet, signal));
  return [
    card({ title: sheet.name }, tally, h("div", { class: "row" }, files, button(t("check.again"), again, "repeat")), outlet),
    unnamed(sheet, scope, signal),
    card({ title: t("check.attention") }, first.length ? gradually(first, draw) : nothing(t("check.clear"))),
    rest.length > 0 &&
      h("div", { class: "card" }, disclosure(t("check.rest", { count: number(rest.length) }), () => h("div", {}, gradually(rest, draw)))),
  ];
}
