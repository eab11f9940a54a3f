// Rules that repeated overrides suggest.

import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";
import { inUsersWords } from "../../lib/messages.js";
import { ruleHref } from "../../lib/router.js";
import { caution } from "../feedback.js";
import { code, disclosure, facts, prose, table } from "../layout.js";
import { badge } from "../outcome.js";
import { openDraft, revisionsIfAny } from "../rules/revisions.js";
import { traceLink, waiting } from "./item.js";

function changes(rows) {
  const columns = [
    { label: t("traces.request"), cell: (row) => [prose("p", row.request), traceLink(row.trace_id)], class: "main" },
    { label: t("review.now"), cell: (row) => badge(row.current.decision) },
    { label: t("review.then"), cell: (row) => badge(row.proposed.decision) },
  ];
  return table(t("review.changes"), columns, rows);
}

export function proposal({ rule, is_new, condition, trace_ids, failing_examples, impact }) {
  const grounds = t("review.fromOverrides", { count: number(trace_ids.length) });
  const link = () => h("p", {}, h("a", { href: ruleHref(rule.id) }, t("review.openRule")));
  const draft = () => revisionsIfAny(rule.id).then(openDraft);
  const save = (item, approve) => async () => {
    // A rule has one draft, so saving would throw away someone's work.
    if (await draft()) return caution(t("review.hasDraft", rule), link());
    await call("rules/drafts", {}, { body: { rule, comment: grounds } });
    if (!approve) return item.done(t("review.drafted", rule), link());
    await call("rules/approve", {}, { body: { rule_id: rule.id, revision: (await draft()).revision } });
    return item.done(t("review.approved", rule), link());
  };
  const failing = failing_examples.map(({ example, problem }) => prose("p", t("rules.failure", { example, problem: inUsersWords(problem) })));
  return waiting(
    h("h2", {}, is_new ? t("review.newRule", rule) : t("review.wider", rule)),
    [
      prose("p", rule.statement),
      facts([
        [is_new ? t("review.denies") : t("review.excepts"), code(condition)],
        [t("review.grounds"), grounds],
        [t("review.impact"), t("review.impactIs", { changed: number(impact.changed), examined: number(impact.examined) })],
      ]),
      impact.changes.length > 0 && disclosure(t("review.changes"), () => changes(impact.changes)),
      failing.length > 0 && caution(t("review.failing"), failing),
    ],
    (item) => [
      failing.length === 0 && item.button(t("review.approve"), save(item, true), true),
      item.button(t("review.draft"), save(item, false)),
    ],
  );
}
