// One of a rule's formulas, as menus and as text. Each follows the other.

import { TESTS, conditionsOf, fieldsOf, formulaOf } from "../../lib/conditions.js";
import { h, put } from "../../lib/dom.js";
import { t, term } from "../../lib/i18n.js";
import { bound, button, input, select } from "../controls.js";
import { field } from "../layout.js";
import { suggesting } from "./facts.js";
import { editable, remover } from "./grids.js";

const ownNames = (copy) => [...copy.let.map(([name]) => name), ...copy.totals.map(({ name }) => name), ...(copy.table?.outputs ?? [])].filter(Boolean);

/** `known` is the facts and choices of the rules in force. `start` is rows to fill in, for a formula that is blank. */
export function menus(copy, name, known, start) {
  const part = term("menus", name);
  const text = bound(copy, name, h("textarea", { rows: 1, class: "formula", spellcheck: "false", placeholder: t("menus.formula") }));
  let conditions = start ? { rows: start, joint: "and" } : conditionsOf(copy[name], ownNames(copy));
  const write = () => (text.value = copy[name] = formulaOf(conditions, ownNames(copy)));

  const line = (change) => (row, at) => {
    const label = (what) => t("menus.label", { part, number: at + 1, what: term("menus", what) });
    const blank = (what) => {
      if (!fieldsOf(row.test).includes(what)) return null;
      const days = what === "value" && row.test === "within";
      const placeholder = term("menus", days ? "days" : what);
      const control = bound(row, what, input({ required: true, placeholder, "aria-label": label(what) }));
      const choices = () => (Object.hasOwn(known.choices, row.fact ?? "") ? known.choices[row.fact] : ownNames(copy));
      const list = h("span", { hidden: true });
      const offer = () => put(list, suggesting(control, what === "value" ? choices() : [...ownNames(copy), ...Object.keys(known.facts)]));
      control.addEventListener("input", write);
      control.addEventListener("focus", offer);
      return [control, list];
    };
    const tests = Object.keys(TESTS).map((each) => [each, term("test", each)]);
    const test = select(tests, row.test, { "aria-label": label("test") });
    const choose = () => {
      row.test = test.value;
      write();
    };
    test.addEventListener("change", () => {
      change(choose)();
      box.querySelectorAll(".condition select")[at].focus();
    });
    const remove = change(() => {
      conditions.rows.splice(at, 1);
      write();
    });
    return h("div", { class: "condition" }, blank("fact"), test, blank("value"), blank("other"), remover(label("remove"), remove));
  };

  const draw = (change) => {
    if (!conditions) return h("p", { class: "muted small" }, t("menus.beyond"));
    const joints = ["and", "or"].map((each) => [each, term("menus", each)]);
    const joint = bound(conditions, "joint", select(joints, conditions.joint, { "aria-label": t("menus.joint", { part }) }));
    joint.addEventListener("input", write);
    const add = button(t("menus.add", { part }), change(() => conditions.rows.push({ test: "is" })), "plus");
    return [conditions.rows.map(line(change)), h("div", { class: "row" }, add, conditions.rows.length > 1 && joint)];
  };
  const box = editable(draw);
  text.addEventListener("input", () => {
    conditions = conditionsOf(text.value, ownNames(copy));
    put(box, draw(box.change));
  });
  const formula = field(term("rule", name), text, term("hint", name));
  text.before(box);
  return Object.assign(formula, { className: "field menus" });
}
