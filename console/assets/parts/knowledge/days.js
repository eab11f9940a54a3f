// A file's timeline, and the way back to an earlier version.

import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { href } from "../../lib/router.js";
import { may } from "../../lib/session.js";
import { confirmation, newOutlet } from "../feedback.js";
import { card } from "../layout.js";
import { timeline } from "../timeline.js";

/** Only a file of the current version can be changed. */
export function fileTimeline({ periods, today, stated }, { name, version, isCurrent }) {
  const outlet = newOutlet();
  const callOff = (day) =>
    confirmation({ label: t("timeline.callOff"), consequence: t("timeline.callingOff", { day }), outlet }, async (progress) => {
      const { version } = await call("knowledge/retire", {}, { body: { names: [name], starting: day }, progress });
      const { files, retired } = await call("knowledge");
      const isLeft = retired.includes(name) || files.some((file) => file.name === name);
      location.hash = isLeft ? href("knowledge/file", { name, version }) : href("knowledge");
    });
  const about = ({ first_day, last_day }) => [
    h("a", { href: href("knowledge/file", { name, version, day: first_day ?? last_day }) }, t("timeline.read")),
    isCurrent && may(["edit"]) && first_day > today && stated.includes(first_day) && callOff(first_day),
  ];
  return card({ title: t("timeline.title") }, timeline(periods, today, about), outlet);
}

export function rollingBack(number) {
  const outlet = newOutlet();
  const rollBack = async (progress) => {
    await call("knowledge/rollback", {}, { body: { version: number }, progress });
    location.hash = href("knowledge");
  };
  const options = { label: t("knowledge.rollBack"), consequence: t("knowledge.rollingBack", { number }), outlet };
  return may(["edit"]) && [h("p", {}, confirmation(options, rollBack)), outlet];
}
