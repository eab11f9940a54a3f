// One rule: its open draft, the revision that counts, and its history.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { href } from "../lib/router.js";
import { called, may } from "../lib/session.js";
import { link } from "../parts/controls.js";
import { action, caution, confirmation, later, newOutlet } from "../parts/feedback.js";
import { impactButton } from "../parts/impact.js";
import { card, disclosure, facts, page, prose } from "../parts/layout.js";
import { beforeApproval } from "../parts/rules/findings.js";
import { foremost, isLive, openDraft, revisionsOf } from "../parts/rules/revisions.js";
import { changes, standing, summary } from "../parts/rules/summary.js";
import { trial } from "../parts/rules/trial.js";

const act = (done) => done && [called(done.by), " · ", moment(done.time)];

const provenance = ({ comment, first_day, last_day, written, approved, ended }) =>
  facts([
    [t("rules.comment"), comment && prose("span", comment)],
    [
      t("rules.inForce"),
      approved && (first_day || last_day) && t("days", { from: first_day ?? "", to: last_day ?? "" }),
    ],
    [t("rules.written"), act(written)],
    [t("rules.approved"), act(approved)],
    [t("rules.ended"), act(ended)],
  ]);

/** Approval would be refused, so this says why beforehand. */
async function failingExamples(rule, signal) {
  const { failures } = await call("rules/test", {}, { body: { rules: [rule] }, signal });
  const lines = failures.map((failure) => prose("p", t("rules.failure", failure)));
  return failures.length > 0 && caution(t("rules.failing"), lines);
}

function draftCard(draft, live, isNew, { signal, redraw }) {
  const outlet = newOutlet();
  const body = { rule_id: draft.rule.id, revision: draft.revision };
  const decide = (label, path, done, primary) =>
    action({ label, primary, outlet, waiting: t("saving") }, async () => {
      await call(path, {}, { body });
      redraw(done);
    });
  const impact = impactButton(() => ({ rules: { rules: [draft.rule] } }), outlet, signal);
  const decisions = () => [
    decide(t("rules.approve"), "rules/approve", t("rules.wasApproved", draft), true),
    decide(t("rules.reject"), "rules/reject", t("rules.wasRejected", draft)),
  ];
  return card(
    { title: t("rules.draft", draft), lead: t("rules.draftLead") },
    live ? changes(live.rule, draft.rule) : summary(draft.rule),
    provenance(draft),
    may(["edit"]) && draft.rule.examples.length > 0 && later(failingExamples(draft.rule, signal)),
    may(["edit"]) && later(beforeApproval(draft.rule, isNew, signal)),
    h("div", { class: "row" }, impact, may(["edit"]) && decisions()),
    outlet,
  );
}

function retirement(id, { signal, redraw }) {
  const outlet = newOutlet();
  const retire = async () => {
    await call("rules/retire", {}, { body: { rule_ids: [id] } });
    redraw(t("retired", { name: id }));
  };
  const impact = (outlet) => impactButton(() => ({ rules: { retire: [id] } }), outlet, signal);
  return [
    h("p", {}, confirmation({ label: t("retire"), consequence: t("rules.retiring"), outlet, also: impact }, retire)),
    outlet,
  ];
}

function history(revisions) {
  const item = (each, at) => {
    const earlier = revisions.slice(at + 1).find((other) => other.approved);
    const content = () =>
      h("div", { class: "stack" }, earlier ? changes(earlier.rule, each.rule) : summary(each.rule), provenance(each));
    const title = [
      h("strong", {}, t("verdict.revision", each)),
      standing(each.status),
      h("span", { class: "muted small" }, act(each.written)),
    ];
    return h("li", {}, disclosure(title, content));
  };
  return card({ title: t("history") }, h("ol", { class: "items" }, revisions.map(item)));
}

export async function rule(visit) {
  const { params, signal } = visit;
  const revisions = await revisionsOf(params.id, signal);
  const draft = openDraft(revisions);
  const live = revisions.filter(isLive).toReversed();
  const editing = may(["edit"]);
  const shown = (each, at, all) =>
    card(
      { title: [t("verdict.revision", each), " ", standing(each.status)] },
      summary(each.rule),
      provenance(each),
      editing && isLive(each) && at === all.length - 1 && retirement(params.id, visit),
    );
  const tried = foremost(revisions);
  const tryIt = editing && !tried.rule.declares && trial(() => tried.rule, { signal, title: t("trial.on", tried) });
  return page(
    {
      title: params.id,
      back: { href: href("rules"), label: t("nav.rules") },
      actions: editing && link(t("rules.edit"), href("rules/{id}/edit", params), "pencil"),
    },
    draft && [draftCard(draft, live.at(-1), !revisions.some((each) => each.approved), visit), tryIt],
    (live.length || draft ? live : [revisions[0]]).map(shown),
    !draft && tryIt,
    history(revisions),
  );
}
