// Declaring, in one step, a value that no rule names.

import { call } from "../../lib/api.js";
import { h, put } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { select } from "../controls.js";
import { later, newOutlet, success, task } from "../feedback.js";
import { field, form } from "../layout.js";

function one(fact, value, scope, choices) {
  const others = (Object.hasOwn(choices, fact) ? choices[fact] : []).map((each) => [`=${each}`, t("naming.same", { value: each })]);
  const meaning = select([["", t("review.choose")], ...others, ["own", t("naming.own")]], "", { required: true });
  const [button, outlet] = [h("button", {}, t("naming.add")), newOutlet()];
  const submit = task({ button, outlet, waiting: t("saving") }, async () => {
    const same_as = meaning.value === "own" ? null : meaning.value.slice(1);
    await call("rules/values", {}, { body: { fact, value, same_as, scope } });
    put(row);
    return success(t("naming.done", { value }), h("p", {}, t("naming.after")));
  });
  const row = h("div", { class: "row" }, field(t("naming.what", { fact, value }), meaning), button);
  return form({ class: "stack" }, submit, row, outlet);
}

/** `values` are [fact, value]. `scope` is that of the check. */
export function naming(values, scope, signal) {
  const [pair] = Object.entries(scope ?? {});
  const draw = ({ choices = {} }) => values.map(([fact, value]) => one(fact, value, scope, choices));
  return values.length > 0 && later(call("rules/facts", { scope: pair?.join("=") }, { signal }).then(draw));
}
