// Groups: as people type them, and as a file's audience is shown.

import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

/** Undefined if nothing is typed, which leaves the groups as they are. */
export function groupsIn(text = "") {
  const names = text.split(/[,、，]/).map((name) => name.trim()).filter(Boolean);
  return names.length ? names : undefined;
}

/** One for each audience that a restricted file has. */
export const audienceBadges = (audiences = []) =>
  audiences.map((groups) =>
    h("span", { class: "badge neutral" }, groups.length ? t("audience.only", { groups: groups.join(", ") }) : t("audience.everyone")),
  );
