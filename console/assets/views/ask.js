// A question, its answer, and the replies and follow-ups after it.

import { stream } from "../lib/api.js";
import { h, put } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { traceHref } from "../lib/router.js";
import { session } from "../lib/session.js";
import { answerCard } from "../parts/answer.js";
import { answered } from "../parts/answered.js";
import { bound, dayInput, input } from "../parts/controls.js";
import { busy, failure } from "../parts/feedback.js";
import { card, field, form, page, prose } from "../parts/layout.js";
import { marking } from "../parts/marking.js";
import { badge } from "../parts/outcome.js";
import { stagePath } from "../parts/stages.js";

const DECISIONS = ["assert", "hedge", "ask", "refuse", "defer"];

/** It outlives the view, so that an answer is still there after a look at its trace or a change of language. */
class Conversation extends EventTarget {
  drafts = { question: "", day: "", reply: "" };
  /** Each is {question, passed}, and then has an `answer` or an `error`. */
  turns = [];

  get waiting() {
    return this.turns.some((turn) => !turn.answer && !turn.error);
  }

  /** Sends a question, keeping the given turns before it. */
  async send(question, earlier) {
    if (this.waiting || !question.text) return;
    const turn = { question, passed: [] };
    this.turns = [...earlier, turn];
    this.drafts.reply = "";
    this.dispatchEvent(new Event("change"));
    try {
      turn.answer = await stream("ask/stream", question, ({ stage }) => {
        turn.passed.push(stage);
        this.dispatchEvent(new Event("stage"));
      });
    } catch (error) {
      turn.error = error;
    }
    this.dispatchEvent(new Event("change"));
  }
}

function sendOnEnter(event) {
  // The Enter that confirms a kanji conversion is not a submission. Safari reports it only by key code.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}

function composer(conversation) {
  const attributes = { rows: 2, required: true, onkeydown: sendOnEnter, "data-focus": !conversation.turns.length };
  const text = bound(conversation.drafts, "question", h("textarea", { ...attributes, placeholder: t("ask.placeholder") }));
  const day = bound(conversation.drafts, "day", dayInput());
  return form(
    { class: "card stack" },
    () => conversation.send({ text: text.value.trim(), as_of: day.value || undefined }, []),
    field(t("ask.question"), text),
    h("div", { class: "row spread" }, field(t("ask.asOf"), day), h("button", { class: "primary" }, t("ask.submit"))),
  );
}

function followUp(conversation) {
  const earlier = conversation.turns.filter((turn) => turn.answer);
  const { question, answer } = earlier.at(-1) ?? {};
  if (!answer || conversation.waiting || answer.decision.decision_type === "refuse") return null;
  const text = bound(conversation.drafts, "reply", input({ required: true }));
  const context = { as_of: question.as_of, previous_trace_id: answer.trace_id };
  return form(
    { class: "card row follow-up" },
    () => conversation.send({ text: text.value.trim(), ...context }, earlier),
    field(answer.decision.decision_type === "ask" ? t("ask.reply") : t("ask.followUp"), text),
    h("button", {}, t("ask.send")),
  );
}

function turnView(conversation, { question, passed, answer, error }, index) {
  const outcome = () => {
    if (error) return failure(error, () => conversation.send(question, conversation.turns.slice(0, index)));
    if (!answer) return h("div", { class: "card running" }, busy(t("ask.waiting")), stagePath(passed, true));
    const link = h("a", { href: traceHref(answer.trace_id) }, t("trace.open"));
    return answerCard({ ...answer, as_of: question.as_of }, h("footer", {}, stagePath(answer.stage_path), link), marking(answer.trace_id, answer));
  };
  const day = question.as_of && h("span", { class: "badge neutral" }, t("ask.answeredAsOf", { day: question.as_of }));
  return h("div", { class: "turn" }, h("div", { class: "row" }, prose("p", question.text, "asked"), day), outcome());
}

const legend = () =>
  card(
    { title: t("ask.legend"), lead: t("ask.recorded") },
    h("dl", { class: "legend" }, DECISIONS.map((type) => [h("dt", {}, badge(type)), h("dd", {}, t(`meaning.${type}`))])),
  );

export function ask({ signal }) {
  const conversation = (session.memory.conversation ??= new Conversation());
  const thread = h("div", { class: "stack" });
  const draw = () => {
    const turns = conversation.turns.map((turn, index) => turnView(conversation, turn, index));
    put(thread, turns.length ? [turns, followUp(conversation)] : legend());
    return turns.at(-1);
  };
  const reveal = () => {
    const latest = draw();
    latest.querySelector("article")?.focus({ preventScroll: true });
    latest.scrollIntoView({ block: "nearest" });
  };
  conversation.addEventListener("change", reveal, { signal });
  const advance = () => thread.querySelector(".running .path").replaceWith(stagePath(conversation.turns.at(-1).passed, true));
  conversation.addEventListener("stage", advance, { signal });
  draw();
  return page({ title: t("nav.ask"), lead: t("ask.lead") }, composer(conversation), thread, answered(signal));
}
