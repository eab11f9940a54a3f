// The list of keys, and making one.

import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { href } from "../../lib/router.js";
import { button, dayInput, input } from "../controls.js";
import { caution, nothing } from "../feedback.js";
import { disclosure, field, table } from "../layout.js";
import { groupsOf, roleNames, termsForm, tickBox } from "./terms.js";

export const isRevoked = ({ revoked }) => Boolean(revoked) && new Date(revoked) <= new Date();

/** The newest key of each name that still has one. */
export const holders = (keys) => [...new Map(keys.filter((each) => !isRevoked(each)).map((each) => [each.name, each])).values()];

export const shownOnce = ({ name, key }) => caution(t("keys.once", { name }), h("code", { class: "secret" }, key));

export function keyList(keys) {
  const rows = holders(keys);
  if (!rows.length) return nothing(t("keys.none"));
  const roles = (each) => [roleNames(each.roles), each.delegate && t("keys.delegates")].filter(Boolean).join(" · ");
  const columns = [
    { label: t("people.name"), cell: ({ name }) => h("a", { href: href("keys/{name}", { name }) }, name), class: "main" },
    { label: t("people.roles"), cell: roles },
    { label: t("people.groups"), cell: (each) => groupsOf(each).join(", ") },
    { label: t("keys.expires"), cell: (each) => each.expires },
  ];
  return table(t("keys.title"), columns, rows);
}

export function newKey(redraw) {
  return disclosure(t("keys.new"), () => {
    const [name, expires] = [input({ required: true, maxlength: 64 }), dayInput()];
    const [delegate, delegateLabel] = tickBox(t("keys.delegate"));
    const create = async (terms) => {
      const body = { name: name.value.trim(), ...terms, delegate: delegate.checked, expires: expires.value || null };
      return [shownOnce(await call("keys", {}, { body })), h("p", {}, button(t("keys.copied"), () => redraw()))];
    };
    const more = [field(t("keys.expires"), expires), delegateLabel];
    return termsForm({ roles: ["ask"] }, t("keys.create"), create, more, field(t("people.name"), name, t("keys.nameHint")));
  });
}
