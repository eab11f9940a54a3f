// One checked row: the clerk's own cells, what is wrong with it, and the way to settle it.

import { h, put } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { ruleHref, traceHref } from "../../lib/router.js";
import { may } from "../../lib/session.js";
import { newOutlet, success } from "../feedback.js";
import { code, disclosure, facts, prose } from "../layout.js";
import { badge, face } from "../outcome.js";
import { correcting } from "../review/correcting.js";

export const standingOf = ({ override, outcome }) => (override?.overrides ? override.verdict : outcome);

export const needsAttention = (row) =>
  standingOf(row) === row.outcome && row.outcome !== "SKIPPED" && (!row.may_proceed || row.problems.length > 0);

function problem({ rule_id: id, warning, sentence }, { statement, source }) {
  return h(
    "div",
    { class: "problem" },
    h("p", {}, warning && [badge("warning"), " "], h("a", { href: ruleHref(id) }, id), " ", prose("strong", statement)),
    prose("p", sentence),
    source && prose("p", source, "muted small"),
  );
}

/** `changed` is told when a person has settled the row, or put it back. */
export function checkedRow(sheet, row, changed) {
  const [item, outlet] = [h("li", { class: "checked", tabindex: -1 }), newOutlet()];
  const settle = () =>
    correcting(row.trace_id, standingOf(row), { outlet, done: success }, (made) => {
      if (made.overrides) row.override = made;
      draw().focus();
      changed();
    });
  const draw = () => {
    const standing = standingOf(row);
    const cells = row.cells.map((cell, at) => cell && h("div", {}, h("dt", {}, sheet.header[at] ?? ""), prose("dd", cell)));
    const judged = !["ERROR", "SKIPPED"].includes(row.outcome);
    return put(
      item,
      h(
        "p",
        { class: "row" },
        badge(standing),
        row.advisory && h("span", { class: "badge caution" }, t("verdict.advisory")),
        sheet.name && h("strong", {}, t("check.row", row)),
        row.trace_id && h("a", { class: "small", href: traceHref(row.trace_id) }, t("trace.open")),
      ),
      h("dl", { class: "cells" }, cells.filter(Boolean)),
      row.problems.map((each) => problem(each, sheet.rules[each.rule_id])),
      row.notes.map((note) => prose("p", note)),
      facts([
        [t("verdict.missing"), code(row.missing.join(", "))],
        [t("check.was", { verdict: face(row.outcome).name }), standing !== row.outcome && prose("span", row.override.reason)],
      ]),
      judged && disclosure(may(["edit"]) ? t("check.settle") : t("check.suggest"), settle),
      outlet,
    );
  };
  return draw();
}
