// Who may come in: people from the identity provider, keys, the groups that they are in, and who was turned away.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { inUsersWords } from "../lib/messages.js";
import { href } from "../lib/router.js";
import { called, may } from "../lib/session.js";
import { later, nothing } from "../parts/feedback.js";
import { card, page, prose, table } from "../parts/layout.js";
import { holders, keyList, newKey } from "../parts/people/keys.js";
import { groupsOf, roleNames } from "../parts/people/terms.js";

function peopleList(people) {
  if (!people.length) return nothing(t("people.none"));
  const link = ({ name, display_name }) => h("a", { href: href("people/{name}", { name }) }, display_name || name);
  const roles = (each) => (each.blocked ? t("people.blocked") : roleNames([...each.roles, ...each.added_roles]));
  const columns = [
    { label: t("people.name"), cell: link, class: "main" },
    { label: t("people.email"), cell: (each) => each.email },
    { label: t("people.roles"), cell: roles },
    { label: t("people.groups"), cell: (each) => groupsOf(each).join(", ") },
  ];
  return table(t("nav.people"), columns, people);
}

function groupList(people, keys) {
  const members = [...people.filter((each) => !each.blocked), ...holders(keys)];
  const groups = [...new Set(members.flatMap(groupsOf))].sort();
  if (!groups.length) return nothing(t("groups.none"));
  const within = (group) => members.filter((each) => groupsOf(each).includes(group));
  const columns = [
    { label: t("groups.name"), cell: (group) => group, class: "name" },
    { label: t("groups.members"), cell: (group) => within(group).map((each) => each.display_name || each.name).join(", ") },
  ];
  return table(t("people.groups"), columns, groups);
}

function refusalList({ refusals }) {
  if (!refusals.length) return nothing(t("refusals.none"));
  const columns = [
    { label: t("refusals.reason"), cell: (each) => prose("span", [each.operation, inUsersWords(each.message ?? "")].filter(Boolean).join(": ")), class: "main" },
    { label: t("trace.caller"), cell: (each) => called(each.caller), class: "short" },
    { label: t("refusals.time"), cell: (each) => moment(each.time), class: "tight" },
  ];
  return table(t("refusals.title"), columns, refusals);
}

export async function people({ signal, redraw }) {
  const admin = may([]);
  const [{ people }, { keys }] = await Promise.all([
    call("people", {}, { signal }),
    admin ? call("keys", {}, { signal }) : { keys: [] },
  ]);
  return page(
    { title: t("nav.people"), lead: t("people.lead") },
    card({ title: t("people.title") }, peopleList(people)),
    admin && card({ title: t("keys.title"), lead: t("keys.lead") }, keyList(keys), newKey(redraw)),
    card({ title: t("people.groups"), lead: t("groups.lead") }, groupList(people, keys)),
    card({ title: t("refusals.title") }, later(call("refusals", { limit: 20 }, { signal }).then(refusalList))),
  );
}
