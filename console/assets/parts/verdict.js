// A rule check: its subject, and the verdict with each rule's part in it.

import { h } from "../lib/dom.js";
import { factLines } from "../lib/exact.js";
import { t, term } from "../lib/i18n.js";
import { reasonInUsersWords } from "../lib/messages.js";
import { ruleHref } from "../lib/router.js";
import { caution } from "./feedback.js";
import { code, facts, prose, table } from "./layout.js";
import { badge, outcomeCard } from "./outcome.js";

const named = (values) => Object.entries(values ?? {}).map(([name, value]) => `${name}: ${value}`).join(", ");

export function subject({ kind, data, scope }) {
  const lines = factLines(data);
  return [
    prose("p", kind, "asked"),
    lines.length > 0 && h("pre", { tabindex: 0 }, lines.join("\n")),
    facts([[t("verdict.scope"), named(scope)]]),
  ];
}

const rule = (result) => [
  h("strong", {}, result.revision ? h("a", { href: ruleHref(result.rule_id) }, result.rule_id) : result.rule_id),
  !result.withheld && [
    h("p", { class: "muted small" }, `${term("modality", result.modality)} · ${term("severity", result.severity)}`),
    h("p", { class: "muted small" }, t("verdict.revision", result)),
  ],
];

const grounds = ({ statement, reason = t("verdict.withheld"), source, values }) => [
  statement && !reason.includes(statement) ? prose("p", statement) : null,
  prose("p", reasonInUsersWords(reason)),
  [named(values), source].filter(Boolean).map((text) => prose("p", text, "muted small")),
];

/** A broken SHOULD still allows, so the verdict alone would hide that it was broken. */
const standing = (result, warnings) => [
  badge(warnings.includes(result.rule_id) ? "warning" : result.verdict),
  !result.withheld && h("p", { class: "muted small" }, term("status", result.status)),
];

export function verdictCard(verdict) {
  const { advisory, error_allowed, may_proceed, missing, warnings, results } = verdict;
  const columns = [
    { label: t("node.rule"), cell: rule, class: "name" },
    { label: t("traces.outcome"), cell: (result) => standing(result, warnings), class: "tight" },
    { label: t("verdict.reason"), cell: grounds, class: "main" },
  ];
  return outcomeCard(
    verdict.verdict,
    {},
    advisory && caution(t("verdict.advisory"), h("p", {}, t("verdict.advisoryMeans"))),
    error_allowed && caution(t("verdict.outage"), h("p", {}, t("verdict.outageMeans"))),
    prose("p", reasonInUsersWords(verdict.reason)),
    facts([
      [t("verdict.mayProceed"), !advisory && (may_proceed ? t("verdict.yes") : t("verdict.no"))],
      [t("verdict.missing"), code(missing.join(", "))],
      [t("verdict.warnings"), warnings.join(", ")],
    ]),
    results.length > 0 && table(t("verdict.results"), columns, results),
  );
}
