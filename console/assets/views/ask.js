// A conversation, over the one box that carries it on. Its last trace is in the address, so a reload and Back find it.

import { Conversation, reopen } from "../lib/conversation.js";
import { h, put } from "../lib/dom.js";
import { languageOf, t } from "../lib/i18n.js";
import { href, traceHref } from "../lib/router.js";
import { session } from "../lib/session.js";
import { draft } from "../lib/unsaved.js";
import { answerCard } from "../parts/answer.js";
import { answered } from "../parts/answered.js";
import { bound, button, dayInput } from "../parts/controls.js";
import { busy, failure } from "../parts/feedback.js";
import { card, disclosure, field, form, page, prose } from "../parts/layout.js";
import { marking } from "../parts/marking.js";
import { badge } from "../parts/outcome.js";
import { stagePath } from "../parts/stages.js";

const DECISIONS = ["assert", "hedge", "ask", "refuse", "defer"];

function sendOnEnter(event) {
  // The Enter that confirms a kanji conversion is not a submission. Safari reports it only by key code.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}

/** Gives the form, a function that sends a text as if it were typed, and one that fits the form to the last turn. */
function composer(conversation) {
  const typed = draft("question");
  const text = bound(typed, "text", h("textarea", { rows: 2, required: true, onkeydown: sendOnEnter, "data-focus": true }));
  const write = (words) => (text.value = typed.text = words);
  const send = async (words) => {
    if (conversation.waiting || !words) return;
    if (words === text.value.trim()) write("");
    const { error } = await conversation.send(words);
    if (error && !typed.text) write(words);
  };
  const box = field(t("ask.question"), text);
  const fit = () => {
    const isReply = conversation.turns.at(-1)?.answer?.decision.decision_type === "ask";
    box.querySelector("label").textContent = t(isReply ? "ask.reply" : "ask.question");
    text.placeholder = t(conversation.turns.length && !isReply ? "ask.followUp" : "ask.placeholder");
  };
  const element = form(
    { class: "card composer" },
    () => send(text.value.trim()),
    box,
    field(t("ask.asOf"), bound(conversation, "day", dayInput())),
    h("button", { class: "primary" }, t("ask.submit")),
  );
  return { element, send, fit };
}

function choices({ choices: offered = [] }, send) {
  const one = (text) => Object.assign(button(text, () => send(text)), { lang: languageOf(text) });
  return offered.length > 0 && h("div", { class: "row choices", role: "group", "aria-label": t("ask.choices") }, offered.map(one));
}

/** `isNew`: it has only just come, so nobody has marked it. */
function turnView({ question, passed, answer, error }, conversation, send, isNew) {
  const outcome = () => {
    if (error) return failure(error, () => send(question.text));
    if (!answer) return h("div", { class: "card running" }, busy(t("ask.waiting")), disclosure(t("ask.details"), () => stagePath(passed, true)));
    const link = h("a", { href: traceHref(answer.trace_id) }, t("trace.open"));
    const details = disclosure(t("ask.details"), () => stagePath(answer.stage_path));
    const footer = [marking(answer.trace_id, answer, { recall: !isNew }), h("footer", {}, details, link)];
    return answerCard({ ...answer, as_of: question.as_of, before: conversation.before(answer) }, footer, choices(answer.decision, send));
  };
  const day = question.as_of && h("span", { class: "badge neutral" }, t("ask.answeredAsOf", { day: question.as_of }));
  return h("div", { class: "turn" }, h("div", { class: "row said" }, day, prose("p", question.text, "asked")), outcome());
}

const legend = () =>
  card(
    { title: t("ask.legend"), lead: t("ask.recorded") },
    h("dl", { class: "legend" }, DECISIONS.map((type) => [h("dt", {}, badge(type)), h("dd", {}, t(`meaning.${type}`))])),
  );

export async function ask({ query: { after }, signal, redraw }) {
  const { memory } = session;
  const isAtHand = memory.conversation?.turns.some(({ answer }) => answer?.trace_id === after);
  if (after && !isAtHand) memory.conversation = await reopen(after, signal);
  const conversation = (memory.conversation ??= new Conversation());
  const { element, send, fit } = composer(conversation);
  const startAfresh = () => {
    delete memory.conversation;
    history.pushState(null, "", href("ask"));
    redraw();
  };
  const afresh = h("p", { class: "afresh" }, button(t("ask.afresh"), startAfresh, "plus"));
  const thread = h("div", { class: "stack thread" });
  const reveal = () => thread.querySelector(".turn:last-child")?.scrollIntoView({ block: "start" });
  const settle = () => {
    fit();
    afresh.hidden = !conversation.turns.length;
    if (!signal.aborted) history.replaceState(null, "", href("ask", { after: conversation.lastId }));
  };
  // Earlier turns stay as they are, with whatever was opened or typed in them.
  const drawLast = () => {
    const { turns } = conversation;
    [...thread.children].slice(turns.length - 1).forEach((each) => each.remove());
    thread.append(turnView(turns.at(-1), conversation, send, true));
    settle();
    reveal();
  };
  const advance = () => thread.querySelector(".running .path")?.replaceWith(stagePath(conversation.turns.at(-1).passed, true));
  conversation.addEventListener("change", drawLast, { signal });
  conversation.addEventListener("stage", advance, { signal });
  put(thread, conversation.turns.length ? conversation.turns.map((turn) => turnView(turn, conversation, send)) : legend());
  // The box keeps the focus, so a screen reader is told of each answer.
  thread.role = "log";
  settle();
  requestAnimationFrame(reveal);
  const view = page({ title: t("nav.ask"), lead: t("ask.lead") }, answered(signal), thread, afresh, element);
  view.classList.add("conversation");
  return view;
}
