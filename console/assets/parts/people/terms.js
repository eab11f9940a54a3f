// Roles and groups, as people and keys both have them.

import { h } from "../../lib/dom.js";
import { t, term } from "../../lib/i18n.js";
import { input } from "../controls.js";
import { newOutlet, task } from "../feedback.js";
import { field, form } from "../layout.js";

const ROLES = ["ask", "book", "edit", "audit", "admin"];

export const roleNames = (roles) => ROLES.filter((role) => roles.includes(role)).map((role) => term("role", role)).join(" · ");

export const groupsOf = ({ groups = [], added_groups = [] }) => [...new Set([...groups, ...added_groups])].sort();

/** The box, and the label that holds it. */
export function tickBox(label, checked) {
  const box = h("input", { type: "checkbox", checked: Boolean(checked) });
  return [box, h("label", { class: "tick-box" }, box, label)];
}

const described = (role) => h("span", {}, term("role", role), h("span", { class: "muted small" }, ` · ${term("roleMay", role)}`));

export function termsForm({ roles, groups = [] }, label, save, more = null, first = null) {
  const boxes = ROLES.map((role) => tickBox(described(role), roles.includes(role)));
  const written = input({ value: groups.join(", ") });
  const [button, outlet] = [h("button", { class: "primary" }, label), newOutlet()];
  const submit = task({ button, outlet, waiting: t("saving") }, () =>
    save({
      roles: ROLES.filter((_, at) => boxes[at][0].checked),
      groups: written.value.split(/[,、，]/).map((group) => group.trim()).filter(Boolean),
    }),
  );
  return form(
    { class: "stack" },
    submit,
    first,
    h("div", { class: "roles", role: "group", "aria-label": t("people.roles") }, boxes.map(([, each]) => each)),
    field(t("people.groups"), written, t("groups.hint")),
    more,
    h("p", {}, button),
    outlet,
  );
}
