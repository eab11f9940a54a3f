// What a load would leave out: parts of a file, and files that cannot be read.

import { h } from "../../lib/dom.js";
import { t, term } from "../../lib/i18n.js";
import { inUsersWords } from "../../lib/messages.js";
import { button } from "../controls.js";
import { caution, notice } from "../feedback.js";
import { disclosure, gradually, prose } from "../layout.js";
import { position } from "./passages.js";

const MOST_BUTTONS = 5;

const finding = ({ place, text }) =>
  h("li", {}, place && prose("p", position(place), "muted small"), text && prose("p", text));

/** A notice for each kind of thing that was left out of a file, with its places. */
export function leftOut({ name, findings }) {
  return [...Map.groupBy(findings, ({ kind }) => kind)].map(([kind, found]) => {
    const told = found.filter(({ place, text }) => place || text);
    const places = () => h("div", {}, gradually(told, finding));
    return caution(`${name}: ${term("finding", kind)}`, told.length > 0 && disclosure(t("report.where"), places));
  });
}

export function unreadable({ skipped, problems }, remove) {
  return notice(
    { tone: "bad", symbol: "cross", title: t("report.unreadable"), role: "alert" },
    prose("p", inUsersWords(problems.join("\n"))),
    h(
      "div",
      { class: "row" },
      skipped.length > 1 && button(t("report.removeAll"), () => remove(skipped)),
      skipped.slice(0, MOST_BUTTONS).map((name) => button(t("report.remove", { name }), () => remove([name]))),
    ),
  );
}
