// Writing a rule, or its next revision. Saving makes a draft, which changes no verdict.

import { call } from "../lib/api.js";
import { h, put } from "../lib/dom.js";
import { ApiError } from "../lib/http.js";
import { t } from "../lib/i18n.js";
import { href, ruleHref } from "../lib/router.js";
import { drop, hasDraft, kept } from "../lib/unsaved.js";
import { bound, button, input } from "../parts/controls.js";
import { action, newOutlet, notice } from "../parts/feedback.js";
import { impactButton } from "../parts/impact.js";
import { card, field, form, page } from "../parts/layout.js";
import { editor, ruleOf, workingCopy } from "../parts/rules/editor.js";
import { foremost, revisionsIfAny, revisionsOf } from "../parts/rules/revisions.js";
import { trial } from "../parts/rules/trial.js";

/** What a colleague's save, approval or retirement would change. */
const mark = (revisions) => revisions.map(({ revision, status }) => `${revision} ${status}`).join();

export async function ruleEdit({ params: { id = "" }, signal }) {
  const revisions = id ? await revisionsOf(id, signal) : [];
  const known = { choices: {}, ...(await call("rules/facts", {}, { signal })) };
  const from = foremost(revisions);
  // Unsaved edits outlast a look at another view, or a change of language.
  const name = `rule ${id}`;
  const work = kept(name, {}, ({ isEdited, comment }) => Boolean(isEdited || comment));
  if (!hasDraft(name)) Object.assign(work, { copy: workingCopy(from?.rule), seen: mark(revisions), comment: "" });
  const { fields, addExample } = editor(work.copy, { isNew: !id, known });
  const leave = (address) => {
    drop(name);
    if (!signal.aborted) location.hash = address;
  };
  const rule = () => {
    // A fault in a closed section could not be shown.
    for (const section of box.querySelectorAll("details:has(:invalid)")) section.open = true;
    if (!box.reportValidity()) throw new ApiError(422, t("editor.incomplete"));
    return ruleOf(work.copy);
  };
  /** A draft replaces the rule's open one, so nothing is sent over work that this editor has not seen. */
  const saving = (send) => async (progress) => {
    const given = rule();
    const now = await revisionsIfAny(given.id, signal);
    if (mark(now) !== work.seen) {
      if (id) work.seen = mark(now);
      throw new ApiError(409, id ? t("editor.changed") : t("editor.taken", given));
    }
    await send(given, progress);
    leave(ruleHref(given.id));
  };
  const outlet = newOutlet();
  const save = action(
    { label: t("editor.save"), primary: true, outlet, waiting: t("saving") },
    saving((rule) => call("rules/drafts", {}, { body: { rule, comment: work.comment } })),
  );
  const compose = action(
    { label: t("editor.compose"), outlet, waiting: t("editor.composing") },
    saving((rule, progress) => call("rules/compose", {}, { body: { rule }, progress })),
  );
  const offerCompose = () => {
    compose.hidden = ["expression", "table", "procedure", "declares"].some((body) => work.copy[body]);
    tryIt.hidden = Boolean(work.copy.declares);
  };
  const oninput = () => {
    work.isEdited = true;
    // What was found for the rule as it stood no longer holds.
    delete work.impact;
    put(outlet);
    tryIt.clear();
    offerCompose();
  };
  const box = form(
    { class: "card stack editor", "aria-label": t("node.rule"), oninput, onchange: () => tryIt.refresh() },
    () => {},
    fields,
  );
  const tryIt = trial(() => ruleOf(work.copy), { signal, keep: addExample });
  const back = id ? { href: ruleHref(id), label: id } : { href: href("rules"), label: t("nav.rules") };
  offerCompose();
  return page(
    { title: id ? t("editor.edit", { id }) : t("rules.new"), back },
    hasDraft(name) && notice({ tone: "neutral", symbol: "pencil", title: t("editor.unsaved") }),
    box,
    tryIt,
    card(
      { title: t("editor.finish"), lead: t("editor.finishLead") },
      field(t("editor.comment"), bound(work, "comment", input({ maxlength: 2000 }))),
      h(
        "div",
        { class: "row" },
        [save, compose, impactButton(() => ({ rules: { rules: [rule()] } }), outlet, signal, work)],
        button(t("discard"), () => leave(back.href)),
      ),
      outlet,
    ),
  );
}
