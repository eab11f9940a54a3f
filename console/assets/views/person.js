// One person: what the provider gives them, and what an administrator adds or takes away.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { ApiError } from "../lib/http.js";
import { t } from "../lib/i18n.js";
import { href } from "../lib/router.js";
import { may } from "../lib/session.js";
import { link } from "../parts/controls.js";
import { caution, confirmation, newOutlet } from "../parts/feedback.js";
import { card, code, facts, page } from "../parts/layout.js";
import { roleNames, termsForm } from "../parts/people/terms.js";

export async function person({ params: { name }, signal, redraw }) {
  const found = (await call("people", {}, { signal })).people.find((each) => each.name === name);
  if (!found) throw new ApiError(404);
  const change = (body) => call("people/change", {}, { body: { name, ...body } }).then(() => redraw(t("people.saved")));
  const outlet = newOutlet();
  const step = (word, body) =>
    confirmation({ label: t(`person.${word}`), consequence: t(`person.${word}Means`), outlet }, () => change(body));
  const added = { roles: found.added_roles, groups: found.added_groups };
  return page(
    {
      title: found.display_name || name,
      back: { href: href("people"), label: t("nav.people") },
      actions: link(t("nav.traces"), href("traces", { caller: name })),
    },
    found.blocked && caution(t("people.blocked")),
    card(
      { title: t("person.provider"), lead: t("person.providerLead") },
      facts([
        [t("person.logName"), code(name)],
        [t("people.email"), found.email],
        [t("people.roles"), roleNames(found.roles)],
        [t("people.groups"), found.groups.join(", ")],
        ["Slack", found.slack && t("person.linked")],
        [t("person.firstSeen"), moment(found.first_seen)],
      ]),
    ),
    may([]) && [
      card(
        { title: t("person.added"), lead: t("person.addedLead") },
        termsForm(added, t("people.save"), ({ roles, groups }) => change({ added_roles: roles, added_groups: groups })),
      ),
      card(
        { title: t("person.shutOut") },
        h(
          "div",
          { class: "row" },
          step(found.blocked ? "unblock" : "block", { blocked: !found.blocked }),
          step("signOut", { sign_out: true }),
          step("forget", { forget: true }),
        ),
        outlet,
      ),
    ],
  );
}
