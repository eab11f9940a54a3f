// What a change would do to past requests.

import { upload } from "../lib/api.js";
import { h, put } from "../lib/dom.js";
import { moment, number } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { reasonInUsersWords } from "../lib/messages.js";
import { traceHref } from "../lib/router.js";
import { action, newOutlet, notice } from "./feedback.js";
import { facts, gradually, prose } from "./layout.js";
import { badge } from "./outcome.js";

/** A verdict is named in capitals. An answer is a quotation, and is never reworded. */
const isVerdict = (decision) => decision === decision.toUpperCase();

const side = (label, { decision, response, missing, warnings }) =>
  h(
    "div",
    {},
    h("p", { class: "row muted small" }, label, badge(decision)),
    prose("p", isVerdict(decision) ? reasonInUsersWords(response) : response),
    facts([
      [t("verdict.missing"), missing.join(", ")],
      [t("verdict.warnings"), warnings.join(", ")],
    ]),
  );

const change = ({ trace_id, request, caller, time, day, current, proposed }) =>
  h(
    "li",
    {},
    h("a", { href: traceHref(trace_id) }, prose("span", request, "clamped")),
    h("p", { class: "muted small" }, caller, " · ", moment(time), " · ", t("impact.day", { day })),
    h("div", { class: "sides" }, side(t("impact.current"), current), side(t("impact.proposed"), proposed)),
  );

async function assess(proposal, pages, signal, progress) {
  pages.push(await upload("impact", "impact", { body: { ...proposal(), before: pages.at(-1)?.next }, signal, progress }));
  return shown(proposal, pages, pages.length - 1, signal);
}

function shown(proposal, pages, index, signal) {
  const { examined, changed, changes, skipped, next } = pages[index];
  const counts = { examined: number(examined), changed: number(changed) };
  const [tone, symbol, title] = !examined
    ? ["neutral", "empty", t("impact.nothing")]
    : changed
      ? ["caution", "warning", t("impact.some", counts)]
      : ["neutral", "tick", t("impact.none", counts)];
  const outlet = newOutlet();
  const older = (progress) =>
    index + 1 < pages.length ? shown(proposal, pages, index + 1, signal) : assess(proposal, pages, signal, progress);
  return [
    notice(
      { tone, symbol, title },
      changed > changes.length && h("p", {}, t("impact.others", { count: number(changed - changes.length) })),
      skipped > 0 && h("p", {}, t("impact.skipped", { count: number(skipped) })),
      next && h("p", {}, t("impact.more")),
    ),
    changes.length > 0 && h("div", { class: "stack impact" }, gradually(changes, change)),
    index + 1 < pages.length
      ? older()
      : next && [h("p", {}, action({ label: t("impact.older"), outlet, waiting: t("impact.running") }, older)), outlet],
  ];
}

/**
 * A button. `proposal` is called when it is pressed.
 * The result is left in `work.impact`, and shown again from there after a look at a trace. Delete that when the proposal changes.
 */
export function impactButton(proposal, outlet, signal, work = {}) {
  if (work.impact?.length) put(outlet, shown(proposal, work.impact, 0, signal));
  return action({ label: t("impact.see"), symbol: "repeat", outlet, waiting: t("impact.running") }, (progress) =>
    assess(proposal, (work.impact = []), signal, progress),
  );
}
