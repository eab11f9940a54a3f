import { h } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { t, term } from "../lib/i18n.js";
import { evidence, leads } from "./evidence.js";
import { caution } from "./feedback.js";
import { disclosure, facts, prose } from "./layout.js";
import { outcomeCard } from "./outcome.js";
import { toolCalls } from "./tools.js";

function confidence({ confidence: share, calibration }) {
  return h(
    "div",
    { class: "confidence" },
    h("p", {}, t("confidence"), h("strong", {}, percent(share))),
    h("progress", { value: share, "aria-hidden": "true" }),
    h("p", {}, term("calibration", calibration)),
  );
}

/** A worded response ends with its quotations, which have a block of their own here. */
const withoutQuotations = (text) => text.replace(/\n\n\[\d+\] [^]*$/, "");

const response = ({ generated_response: text, quotation, verbatim, understood = [] }) => [
  prose("p", quotation && understood.length < 2 ? withoutQuotations(text) : text, verbatim ? "response grounded whole" : "response grounded"),
  verbatim && h("p", { class: "muted small" }, t("answer.verbatim")),
  quotation &&
    h(
      "div",
      { class: "quotation" },
      h("p", { class: "muted small" }, t("answer.worded")),
      prose("blockquote", quotation),
    ),
];

export const staleNotice = ({ calibration }) =>
  calibration === "stale" && caution(t("stale.title"), h("p", {}, t("stale.advice")));

const warnings = ({ warnings: said = [] }) =>
  said.length > 0 && caution(t("overview.llmTrouble"), said.map((each) => prose("p", each)));

/** Said only where Konkyo took the message otherwise than it was typed. `before` are the questions that it follows, if they are at hand. */
function understood({ understood: questions = [], follows, before = [] }) {
  if (follows && !before.length) return h("p", { class: "muted small" }, t("answer.follows"));
  const taken = [...before, questions.join(" / ")].join(" → ");
  return (follows || questions.length > 1) && prose("p", `${t("answer.understood")} ${taken}`, "muted small understood");
}

const beside = (answer, ...content) =>
  h(
    "div",
    { class: "beside" },
    h("div", { class: "stack" }, understood(answer), content, staleNotice(answer.decision), warnings(answer)),
    toolCalls(answer),
  );

/** Only an answer that has evidence gets a confidence, a quotation and the face of Assert or Hedge. `offered` are an Ask's replies. */
export function answerCard(answer, footer, offered) {
  const { decision, generated_response: text } = answer;
  const type = decision.decision_type;
  const answers = type === "assert" || type === "hedge";
  if (answers && answer.evidence.length > 0) {
    const disputed = answer.genealogy.edges.some((edge) => edge.relation === "contradicts");
    const { source } = answer.evidence[0];
    const outside = source === "web" || (source === "tool" && type === "assert");
    const head = {
      aside: confidence(decision),
      meaning: t(`meaning.${disputed ? "disputed" : outside ? source : type}`),
    };
    return outcomeCard(type, head, beside(answer, response(answer), evidence(answer)), footer);
  }
  return outcomeCard(
    answers ? "unsupported" : type,
    {},
    beside(
      answer,
      prose("p", text, "response"),
      offered || facts([[t("answer.missing"), decision.missing]]),
      // Under a question, they would push its reply off the screen.
      type === "ask" && answer.evidence.length ? disclosure(t("answer.related"), () => leads(answer)) : leads(answer),
    ),
    footer,
  );
}
