// Passages: in their document, and as they differ between versions.

import { h } from "../../lib/dom.js";
import { languageOf, t, term } from "../../lib/i18n.js";
import { compared } from "../diff.js";
import { prose } from "../layout.js";
import { days } from "../timeline.js";

const TONES = { added: "good", replaced: "caution", retired: "neutral" };

export const fileStatus = (status) => h("span", { class: `badge ${TONES[status]}` }, term("file", status));

export const position = (text) =>
  text.replace(/\b(lines?|rows?|pages?|slides?|paragraph) (\d+)(?:-(\d+))?(?=( \(OCR\))?$)/, (_, unit, first, last) =>
    t(`position.${unit}`, { first, last }),
  );

function place({ headings, position: where, valid_from, valid_until }) {
  const span = (valid_from || valid_until) && days({ first_day: valid_from, last_day: valid_until });
  return [headings.join(" › "), position(where), span].filter(Boolean).join(" · ");
}

export const passage = (each, content = each.content, attributes = {}) =>
  h(
    "li",
    attributes,
    prose("p", place(each), "muted small"),
    h("p", { class: "prose", lang: languageOf(each.content) }, content),
  );

/** A new passage has no `before`, and a removed one no `after`. */
export function difference({ before, after }) {
  // New words always have new days, which the timeline shows.
  const dates = before?.content !== after?.content && { valid_from: after?.valid_from, valid_until: after?.valid_until };
  const earlier = before && place({ ...before, ...dates });
  const moved = before && after && earlier !== place(after);
  return h(
    "li",
    {},
    moved
      ? h("div", { class: "muted small" }, compared(earlier, place(after)))
      : prose("p", place(after ?? before), "muted small"),
    compared(before?.content ?? "", after?.content ?? ""),
  );
}
