// How Konkyo has been deciding: what, how rightly, how fast and at what cost.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { duration, number } from "../lib/format.js";
import { language, t } from "../lib/i18n.js";
import { staleNotice } from "../parts/answer.js";
import { bars, lines, reliability, sum } from "../parts/charts.js";
import { caution, nothing } from "../parts/feedback.js";
import { card, page } from "../parts/layout.js";
import { face } from "../parts/outcome.js";
import { span } from "../parts/review/span.js";

const TONES = ["inquiry", "caution", "good", "neutral", "bad"];

const share = (count, of) => (of ? number(count / of, { style: "percent", maximumSignificantDigits: 3 }) : "–");
const amount = (value) => number(value, value < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 });
const time = (ms) => (ms ? duration(ms) : "0");

function labelled(days, period) {
  const parts = period === "month" ? { year: "numeric", month: "short" } : { month: "short", day: "numeric" };
  const { format } = new Intl.DateTimeFormat(language(), parts);
  return days.map((day) => format(new Date(`${day}T12:00`)));
}

function totals(asked, checked) {
  const questions = sum(Object.values(asked.decisions));
  const figures = [
    [t("overview.questions"), number(questions)],
    [t("overview.asserted"), share(asked.decisions.assert, questions)],
    [t("overview.markedWrong"), `${number(asked.wrong)} / ${number(asked.right + asked.wrong)}`],
    [t("overview.checks"), number(checked.total)],
    [t("overview.overridden"), share(checked.corrected, checked.total)],
    [t("overview.median"), asked.question_ms ? duration(asked.question_ms.median) : "–"],
  ];
  const tile = ([name, value]) => h("div", { class: "card" }, h("dt", {}, name), h("dd", {}, value));
  return h("dl", { class: "totals" }, figures.map(tile));
}

/** Failed calls are those of the latest period that had any calls, so that a mended fault stops showing. */
function modelNotices({ periods }, { models: examined }) {
  const latest = Object.values(periods).findLast((each) => Object.keys(each.models).length > 0);
  const failing = Object.entries(latest?.models ?? {}).filter(([, each]) => each.failed > 0);
  const lines = [
    ...failing.map(([model, each]) => t("overview.failedCalls", { model, failed: number(each.failed), calls: number(each.calls) })),
    ...examined.filter((each) => !each.qualified).map(({ model }) => t("overview.unqualified", { model })),
  ];
  return lines.length > 0 && caution(t("overview.llmTrouble"), [...lines, t("overview.llmAdvice")].map((line) => h("p", {}, line)));
}

export async function overview({ query, signal }) {
  const { chooser, ...body } = span("overview", query);
  const [asked, checked, standing, llms] = await Promise.all([
    ...["overview", "rules/metrics"].map((path) => call(path, {}, { body, signal })),
    ...["calibration", "llm"].map((path) => call(path, {}, { signal })),
  ]);
  const days = Object.keys(asked.periods);
  const labels = labelled(days, body.period);
  const series = (name, tone, from, value) => {
    const values = days.map((day) => (from.periods[day] ? value(from.periods[day]) : 0));
    return { name, tone, values };
  };
  const outcomes = (from, field) =>
    Object.keys(from.overall[field]).map((name) =>
      series(face(name).name, name === "failure" ? "failed" : face(name).tone, from, (each) => each[field][name]),
    );
  const chart = (draw, title, lead, drawn, format, empty = t("overview.none")) => {
    const any = drawn.some(({ values }) => values.some(Boolean));
    return card({ title, lead }, any ? draw({ title, labels, series: drawn, format }) : nothing(empty));
  };
  const latency = (title, field) => {
    const at = (name, tone, point) => series(name, tone, asked, (each) => each[field]?.[point] ?? null);
    const points = [at(t("overview.p50"), "inquiry", "median"), at(t("overview.p95"), "caution dashed", "p95")];
    return chart(lines, title, t("overview.latencyLead"), points, time);
  };
  const models = (value) =>
    Object.keys(asked.overall.models).map((name, at) =>
      series(name, TONES[at % TONES.length], asked, (each) => (each.models[name] ? value(each.models[name]) : 0)),
    );
  const spending = Object.values(asked.overall.models);
  const unpriced = sum(spending.map((each) => each.unpriced));
  const costLead = unpriced ? t("overview.unpriced", { count: number(unpriced) }) : t("overview.costLead");
  const noCost = unpriced ? t("overview.noPrices") : t("overview.noCalls");
  const tokens = models((each) => each.input_tokens + each.output_tokens);
  const corrections = [
    series(t("overview.wrongMarks"), "bad", asked, (each) => each.wrong),
    series(t("overview.overrides"), "caution", checked, (each) => each.corrected),
  ];
  return page(
    { title: t("nav.overview"), lead: t("overview.lead"), actions: chooser },
    staleNotice(standing),
    modelNotices(asked, llms),
    totals(asked.overall, checked.overall),
    h(
      "div",
      { class: "charts" },
      chart(bars, t("overview.decisions"), t("overview.decisionsLead"), outcomes(asked, "decisions")),
      chart(bars, t("overview.verdicts"), t("overview.verdictsLead"), outcomes(checked, "verdicts")),
      chart(bars, t("overview.corrections"), t("overview.correctionsLead"), corrections),
      card(
        { title: t("overview.calibration"), lead: t("overview.calibrationLead") },
        asked.calibration.length ? reliability(t("overview.calibration"), asked.calibration) : nothing(t("overview.noMarks")),
      ),
      latency(t("overview.questionTime"), "question_ms"),
      latency(t("overview.checkTime"), "check_ms"),
      chart(bars, t("overview.cost"), costLead, models((each) => each.cost), amount, noCost),
      spending.length > 0 && chart(bars, t("overview.tokens"), t("overview.tokensLead"), tokens),
    ),
  );
}
