// The face of each outcome: a name, a symbol and a border of its own, as well as a colour.

import { h } from "../lib/dom.js";
import { t, term } from "../lib/i18n.js";
import { icon } from "./icons.js";

const FACES = {
  assert: ["good", "tick"],
  hedge: ["caution", "warning"],
  ask: ["inquiry", "question"],
  refuse: ["bad", "stop"],
  defer: ["neutral", "empty"],
  unsupported: ["neutral", "void"],
  ALLOW: ["good", "tick"],
  NEEDS_CONFIRMATION: ["inquiry", "question"],
  DENY: ["bad", "stop"],
  NOT_APPLICABLE: ["neutral", "empty"],
  warning: ["caution", "warning"],
  ERROR: ["bad", "cross"],
  failure: ["bad", "cross"],
  altered: ["bad", "breach"],
  erased: ["neutral", "void"],
};

/** An outcome that the console does not know must not look like approval. */
export function face(outcome) {
  const [tone, symbol] = Object.hasOwn(FACES, outcome) ? FACES[outcome] : FACES.unsupported;
  return { tone, symbol, name: term("outcome", outcome) };
}

export function badge(outcome) {
  const { tone, symbol, name } = face(outcome);
  return h("span", { class: `badge ${tone}` }, icon(symbol), name);
}

/** The frame of an answer, a verdict or a failure. */
export function outcomeCard(outcome, { meaning = t(`meaning.${outcome}`), aside }, ...content) {
  const { tone, symbol, name } = face(outcome);
  return h(
    "article",
    { class: `outcome ${tone}`, "data-outcome": outcome, tabindex: -1, "aria-label": name },
    h("header", {}, icon(symbol), h("div", {}, h("h2", {}, name), h("p", {}, meaning)), aside),
    h("div", { class: "stack" }, content),
  );
}
