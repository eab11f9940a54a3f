// The 13 stages: as a path under an answer, and as a timeline in a trace.

import { h, svg } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { code, disclosure, json } from "./layout.js";

const STAGES = Array.from({ length: 13 }, (_, index) => `S${index + 1}`);

/** While it is `running`, the stages after the last one passed are still to come. */
export function stagePath(passed, running = false) {
  const next = running ? STAGES.indexOf(passed.at(-1)) + 1 : STAGES.length;
  const step = (id, index) => {
    const state = index >= next ? "pending" : !passed.includes(id) && "skipped";
    return h(
      "li",
      { class: state, title: `${id} ${t(`stageDoes.${id}`)}`, "aria-current": index === next && "step" },
      t(`stage.${id}`),
      state && h("span", { class: "unseen" }, ` (${t(`stage.${state}`)})`),
    );
  };
  return h("ol", { class: "path", "aria-label": t("stage.path") }, STAGES.map(step));
}

function bar(start, ms, total) {
  const share = (part) => `${(100 * part) / (total || 1)}%`;
  const span = svg("rect", { x: share(start), width: share(Math.max(ms, total / 150)), height: "100%", rx: 2 });
  return svg("svg", { class: "bar", "aria-hidden": "true" }, span);
}

/** The graph and the reply are stored once, in the reply, and the last stage's output is the record itself. */
function outputOf(trace, id, step) {
  if (id === trace.failure?.stage) return { failure: trace.failure };
  if (id === "S13") return { record: trace.record };
  if (id === "S11" && trace.reply) return { genealogy: trace.reply.genealogy };
  if (id === "S12" && trace.reply) return { reply: trace.reply };
  return step.output;
}

/** Every stage is handed the whole state so far. The latest part, which it works on, comes first. */
function inputOf(trace, id) {
  const earlier = trace.stages.filter(({ stage }) => STAGES.indexOf(stage) < STAGES.indexOf(id));
  const made = earlier.flatMap((step) =>
    Object.entries(outputOf(trace, step.stage, step)).map(([name, value]) => [
      name,
      value,
      `${step.stage} ${t(`stage.${step.stage}`)}`,
    ]),
  );
  const part = ([name, value, from], index) =>
    disclosure([code(name), " ", h("span", { class: "muted small" }, from)], () => json(value), { open: index === 0 });
  return [["input", trace.input, t("traces.request")], ...made].reverse().map(part);
}

function inAndOut(trace, id, step) {
  const output = outputOf(trace, id, step);
  return h(
    "div",
    { class: "sides" },
    h("div", { class: "stage-input" }, h("h3", {}, t("stage.input")), inputOf(trace, id)),
    h(
      "div",
      { class: "stage-output" },
      h("h3", {}, t("stage.output")),
      Object.keys(output).length ? json(output) : h("p", { class: "muted small" }, t("stage.silent")),
    ),
  );
}

export function timeline(trace) {
  const total = trace.stages.reduce((sum, step) => sum + step.ms, 0);
  let elapsed = 0;
  const row = (id) => {
    const step = trace.stages.find((each) => each.stage === id);
    const name = [
      h("span", { class: "stage-id" }, id),
      h("span", { class: "stage-name" }, h("strong", {}, t(`stage.${id}`)), h("span", {}, t(`stageDoes.${id}`))),
    ];
    const note = (text) => h("span", { class: "took" }, text);
    // The record is written during the last stage, so it cannot hold that stage's time.
    if (!step && id !== "S13") return h("li", { class: "skipped" }, h("div", {}, name, note(t("stage.skipped"))));
    const failed = id === trace.failure?.stage;
    const took = step ? duration(step.ms) : t("stage.recorded");
    const summary = [name, step && bar(elapsed, step.ms, total), note(failed ? t("outcome.failure") : took)];
    elapsed += step?.ms ?? 0;
    return h(
      "li",
      { class: failed && "bad" },
      disclosure(summary, () => inAndOut(trace, id, step)),
    );
  };
  return h("ol", { class: "stages" }, STAGES.map(row));
}
