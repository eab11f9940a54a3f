// The corrections of a verdict, and the form that makes one.

import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { moment } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";
import { called, may } from "../../lib/session.js";
import { draft, drop, hasDraft } from "../../lib/unsaved.js";
import { bound, select } from "../controls.js";
import { caution, newOutlet, notice, task } from "../feedback.js";
import { disclosure, field, form, prose } from "../layout.js";
import { face } from "../outcome.js";

const VERDICTS = ["ALLOW", "DENY", "NOT_APPLICABLE", "NEEDS_CONFIRMATION"];

export const correctionDraft = (id) => `correction ${id}`;

async function correctionsOf(id, signal) {
  const all = [];
  let before;
  do {
    const { corrections, next } = await call("corrections", { trace_id: id, before }, { signal });
    all.push(...corrections);
    before = next;
  } while (before);
  return all;
}

/**
 * A verdict's card between its corrections, newest first, and the form for another.
 * A trace keeps its verdict, so without them a reader would take an overridden one as standing.
 */
export async function withCorrections(id, original, verdictCard, { signal, redraw }) {
  const all = await correctionsOf(id, signal);
  const standing = all.find((each) => each.overrides);
  const shown = (each) => {
    const values = { verdict: face(each.verdict).name };
    const grounds = [prose("p", each.reason), h("p", { class: "small" }, called(each.by), " · ", moment(each.time))];
    if (each === standing) return caution(each.verdict === original ? t("trace.restored", values) : t("trace.overridden", values), grounds);
    const title = each.overrides ? t("trace.superseded", values) : t("trace.suggested", values);
    return notice({ tone: "neutral", symbol: "pencil", title }, grounds);
  };
  const build = () => {
    const outlet = newOutlet();
    return h("div", { class: "stack" }, correcting(id, standing?.verdict ?? original, { outlet, done: redraw }), outlet);
  };
  const open = hasDraft(correctionDraft(id));
  return [all.map(shown), verdictCard, may(["ask", "edit"]) && h("div", { class: "card" }, disclosure(t("trace.correct"), build, { open }))];
}

/** `standing` is the verdict that stands now. `done` gives what `outlet` then shows, and `onMade` gets the correction. */
export function correcting(id, standing, { outlet, done }, onMade) {
  const options = VERDICTS.filter((name) => name !== standing).map((name) => [name, face(name).name]);
  const verdict = select([["", t("review.choose")], ...options], "", { required: true });
  const reason = bound(draft(correctionDraft(id)), "reason", h("textarea", { required: true, maxlength: 2000, rows: 2 }));
  const button = h("button", { class: "primary" }, t("review.record"));
  const submit = task({ button, outlet, waiting: t("review.saving") }, async () => {
    const made = await call("traces/{id}/corrections", { id }, { body: { verdict: verdict.value, reason: reason.value } });
    drop(correctionDraft(id));
    onMade?.(made);
    const values = { verdict: face(made.verdict).name };
    return done(made.overrides ? t("review.overridden", values) : t("review.suggested", values));
  });
  return form(
    { class: "stack" },
    submit,
    field(t("review.reason"), reason, t("review.reasonHint")),
    h("div", { class: "row" }, field(t("review.shouldBe"), verdict), button),
  );
}
