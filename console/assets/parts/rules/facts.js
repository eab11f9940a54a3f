// The facts of a case as a form. They go to the server as typed, and it reads them, so no number is rounded here.

import { h, newId } from "../../lib/dom.js";
import { literal, readCell } from "../../lib/exact.js";
import { t, term } from "../../lib/i18n.js";
import { bound, button, input, select } from "../controls.js";
import { field } from "../layout.js";

const EXAMPLES = { date: "2027-04-01", duration: "45:30", list: "a | b" };
const EMPTY = "[]";

/** Lets a text control suggest these values. */
export function suggesting(control, values = []) {
  const list = h("datalist", { id: newId() }, values.map((value) => h("option", { value })));
  control.setAttribute("list", list.id);
  return list;
}

/** A list is typed with bars between its items, or put together from the values that the rules name. */
function listField(name, cells, choices) {
  const control = input({ placeholder: EXAMPLES.list, value: cells[name] });
  const read = () => {
    const text = control.value.trim();
    cells[name] = !text || text.startsWith("[") ? text : literal(text.split(/[|｜]/).map(item));
  };
  const item = (text) => (/^\s*["[]/.test(text) ? text : readCell(text));
  const set = (text) => {
    control.value = text;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const append = (value) => set([control.value.replace(EMPTY, "").trim(), value].filter(Boolean).join(" | "));
  control.addEventListener("input", read);
  const box = field(name, control, t("facts.list"));
  const picks = [...choices.map((value) => button(value, () => append(value), "plus")), button(t("facts.none"), () => set(EMPTY))];
  box.append(h("div", { class: "row picks" }, picks));
  return Object.assign(box, { className: "field whole" });
}

/** `cells` is kept up to date with what is typed, by fact. */
export function factFields({ facts, choices = {} }, cells) {
  const one = ([name, kind]) => {
    const offered = Object.hasOwn(choices, name) ? choices[name] : [];
    if (kind === "list") return listField(name, cells, offered);
    const truths = [["", t("trial.unknown")], ["true", t("trial.true")], ["false", t("trial.false")]];
    const control = kind === "boolean" ? select(truths) : input({ placeholder: EXAMPLES[kind] });
    const box = field(name, bound(cells, name, control), kind && term("factKind", kind));
    if (offered.length && kind !== "boolean") box.append(suggesting(control, offered));
    return box;
  };
  return Object.entries(facts)
    .filter(([, kind]) => kind !== "object")
    .map(one);
}
