// Owners' answers: finding, editing, confirming and retiring them.

import { call } from "../../lib/api.js";
import { h, put } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { href } from "../../lib/router.js";
import { may } from "../../lib/session.js";
import { filters, input, pager } from "../controls.js";
import { caution, confirmation, nothing } from "../feedback.js";
import { audienceBadges } from "../groups.js";
import { card, field, prose } from "../layout.js";
import { answering } from "../review/answering.js";
import { waiting } from "../review/item.js";

export function heldAnswer(held) {
  const { entry_id, file, question, rewordings, answer, source_uri, audience, unconfirmed_from: day } = held;
  const change = (item, path, body, message) => call(path, {}, { body }).then(() => item.done(message));
  const controls = (item) => [
    answering(item, t("answers.edit"), [question, ...rewordings], [], { held }),
    day && item.button(t("answers.confirm"), () => change(item, "review/answers/confirm", { entry_ids: [entry_id] }, t("answers.confirmed"))),
    confirmation({ label: t("retire"), consequence: t("answers.retiring"), outlet: item.outlet }, async () => {
      put(item.outlet, await change(item, "knowledge/retire", { names: [file] }, t("answers.retired")));
    }),
  ];
  return waiting(
    prose("h3", question),
    [
      prose("p", answer),
      h(
        "p",
        { class: "muted small" },
        `${source_uri} · `,
        h("a", { href: href("knowledge/file", { name: file }) }, t("timeline.title")),
        " ",
        audienceBadges(audience.length ? [audience] : []),
      ),
      day && caution(t("answers.outdated", { day, files: held.changed_files.join(", ") })),
    ],
    may(["edit"]) ? controls : () => null,
  );
}

export const answersCard = ({ answers, next }, query) =>
  card(
    { title: t("answers.title") },
    filters("knowledge", field(t("answers.search"), input({ type: "search", name: "q", value: query.q }))),
    answers.length ? h("ul", { class: "stack" }, answers.map(heldAnswer)) : nothing(t("answers.none")),
    pager("knowledge", query, "start", next),
  );
