// One rule: its open draft, the revision that counts, and its history.

import { call } from "../lib/api.js";
import { h, put } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { inUsersWords } from "../lib/messages.js";
import { href } from "../lib/router.js";
import { called, may } from "../lib/session.js";
import { kept } from "../lib/unsaved.js";
import { link, tick } from "../parts/controls.js";
import { action, caution, confirmation, later, newOutlet } from "../parts/feedback.js";
import { impactButton } from "../parts/impact.js";
import { card, disclosure, facts, page, prose } from "../parts/layout.js";
import { clause } from "../parts/rules/clause.js";
import { beforeApproval } from "../parts/rules/findings.js";
import { foremost, isLive, openDraft } from "../parts/rules/revisions.js";
import { changes, standing, summary } from "../parts/rules/summary.js";
import { trial } from "../parts/rules/trial.js";
import { days, timeline } from "../parts/timeline.js";

const revisionsByDay = (periods, today) => timeline(periods, today, (period) => t("verdict.revision", period));

const act = (done) => done && [called(done.by), " · ", moment(done.time)];

const provenance = ({ comment, days: spans, written, approved, ended }) =>
  facts([
    [t("rules.comment"), comment && prose("span", comment)],
    [t("rules.inForce"), approved && (spans.map(days).join(", ") || t("timeline.never"))],
    [t("rules.written"), act(written)],
    [t("rules.approved"), act(approved)],
    [t("rules.ended"), act(ended)],
  ]);

/** Approval would be refused, so this says why beforehand. */
async function failingExamples(rule, signal) {
  const { failures } = await call("rules/test", {}, { body: { rules: [rule] }, signal });
  const lines = failures.map((failure) => prose("p", t("rules.failure", { ...failure, problem: inUsersWords(failure.problem) })));
  return failures.length > 0 && caution(t("rules.failing"), lines);
}

function draftCard(draft, live, isNew, { today, proposed, corrected }, { signal, redraw }) {
  const outlet = newOutlet();
  const result = h("div", {}, revisionsByDay(proposed, today));
  const onchange = ({ target }) => {
    body.correction = target.checked;
    put(result, revisionsByDay(target.checked ? corrected : proposed, today));
  };
  const body = { rule_id: draft.rule.id, revision: draft.revision };
  const decide = (label, path, done, primary) =>
    action({ label, primary, outlet, waiting: t("saving") }, async () => {
      await call(path, {}, { body });
      redraw(done);
    });
  const impact = impactButton(() => ({ rules: { rules: [draft.rule] } }), outlet, signal, kept(`impact ${JSON.stringify(draft)}`));
  const decisions = () => [
    decide(t("rules.approve"), "rules/approve", t("rules.wasApproved", draft), true),
    decide(t("rules.reject"), "rules/reject", t("rules.wasRejected", draft)),
  ];
  return card(
    { title: t("rules.draft", draft), lead: t("rules.draftLead") },
    live ? changes(live.rule, draft.rule) : summary(draft.rule),
    provenance(draft),
    h("h3", {}, t("timeline.ifApproved")),
    result,
    !isNew && may(["edit"]) && tick(t("rules.correction"), { onchange }),
    may(["edit"]) && draft.rule.examples.length > 0 && later(failingExamples(draft.rule, signal)),
    may(["edit"]) && later(beforeApproval(draft.rule, isNew, signal)),
    h("div", { class: "row" }, impact, may(["edit"]) && decisions()),
    outlet,
  );
}

/** Beside other revisions, it ends only its own. */
function retirement({ rule: { id }, revision, status }, isAlone, { signal, redraw }) {
  const outlet = newOutlet();
  const retire = async () => {
    await call("rules/retire", {}, { body: { rule_ids: [id], revision: isAlone ? undefined : revision } });
    redraw(t("retired", { name: isAlone ? id : t("verdict.revision", { revision }) }));
  };
  const impact = (outlet) => impactButton(() => ({ rules: { retire: [id] } }), outlet, signal);
  const consequence = isAlone ? t("rules.retiring") : status === "effective" ? t("rules.retiringOne") : t("rules.callingOff");
  return [h("p", {}, confirmation({ label: t("retire"), consequence, outlet, also: isAlone ? impact : null }, retire)), outlet];
}

/** As a draft, so that its timeline and its impact are seen first. */
function restoration({ rule, revision }, today, { redraw }) {
  const outlet = newOutlet();
  const unlessPast = (day) => (day < today ? null : day);
  const restore = async () => {
    const again = { ...rule, valid_from: unlessPast(rule.valid_from), valid_until: unlessPast(rule.valid_until) };
    await call("rules/drafts", {}, { body: { rule: again, comment: t("rules.restoring", { revision }) } });
    redraw(t("rules.restoreDrafted", { revision }));
  };
  return [h("p", {}, action({ label: t("rules.restore"), outlet, waiting: t("saving") }, restore)), outlet];
}

function history({ revisions, today }, visit) {
  const item = (each, at) => {
    const earlier = revisions.slice(at + 1).find((other) => other.approved);
    const content = () =>
      h(
        "div",
        { class: "stack" },
        earlier ? changes(earlier.rule, each.rule) : summary(each.rule),
        provenance(each),
        may(["edit"]) && each.approved && !isLive(each) && restoration(each, today, visit),
      );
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
  const life = await call("rules/history", { rule_id: params.id }, { signal });
  const { revisions } = life;
  const approved = revisions.find(isLive) ?? revisions.find((each) => each.approved);
  const draft = openDraft(revisions);
  const live = revisions.filter(isLive).toReversed();
  const editing = may(["edit"]);
  const shown = (each) =>
    card(
      { title: [t("verdict.revision", each), " ", standing(each.status)] },
      summary(each.rule),
      provenance(each),
      editing && isLive(each) && retirement(each, live.length === 1, visit),
    );
  const tried = foremost(revisions);
  const tryIt = editing && !tried.rule.declares && trial(() => tried.rule, { signal, title: t("trial.on", tried) });
  return page(
    {
      title: params.id,
      back: { href: href("rules"), label: t("nav.rules") },
      actions: editing && link(t("rules.edit"), href("rules/{id}/edit", params), "pencil"),
    },
    draft && [draftCard(draft, live.at(-1), !approved, life, visit), tryIt],
    (live.length || draft ? live : [revisions[0]]).map(shown),
    approved && [
      card({ title: t("timeline.title") }, revisionsByDay(life.timeline, life.today)),
      later(clause(approved.rule, visit)),
    ],
    !draft && tryIt,
    history(life, visit),
  );
}
