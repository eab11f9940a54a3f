// Running a trace again, and where the two runs part.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t, term } from "../lib/i18n.js";
import { diff } from "./diff.js";
import { action, caution, newOutlet, notice, success } from "./feedback.js";
import { card, code, facts } from "./layout.js";

const same = ({ left, right }) => JSON.stringify(left) === JSON.stringify(right);

function report({ result, layer, cause, details, changed_since = [] }, live) {
  if (result === "deterministic") {
    const meaning = live ? t("replay.sameLive") : t("replay.sameRecorded");
    return [success(t("replay.same"), h("p", {}, meaning)), changed_since.map((what) => caution(term("replay.since", what)))];
  }
  const { stage, path, outcome, engine, models } = details;
  const compare = (title, sides) => sides && diff(title, sides, [t("replay.left"), t("replay.right")]);
  const changed = outcome && !same(outcome);
  return [
    notice(
      { tone: changed ? "bad" : "caution", symbol: "warning", title: t("replay.different") },
      outcome && h("p", {}, changed ? t("replay.outcomeChanged") : t("replay.outcomeSame")),
    ),
    facts([
      [t("replay.layer"), code(layer)],
      [t("replay.cause"), code(cause)],
      [t("trace.stage"), stage && `${stage} ${term("stage", stage)}`],
      [t("replay.path"), code(path)],
    ]),
    compare(t("replay.first"), details),
    changed && compare(t("traces.outcome"), outcome),
    compare(t("version.engine"), engine),
    compare(t("replay.models"), models),
  ];
}

export function replay(id, signal) {
  const outlet = newOutlet();
  const button = (label, path, live) =>
    action({ label, symbol: "repeat", outlet, waiting: t("replay.running") }, async () =>
      report(await call(path, { id }, { body: {}, signal }), live),
    );
  return card(
    { title: t("replay.title"), lead: t("replay.lead") },
    h(
      "div",
      { class: "row" },
      button(t("replay.recorded"), "traces/{id}/replay", false),
      button(t("replay.live"), "traces/{id}/replay/live", true),
    ),
    outlet,
  );
}
