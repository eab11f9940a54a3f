// The form in which an owner answers a question, and what came of it.

import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { draft, drop } from "../../lib/unsaved.js";
import { bound, button, tick } from "../controls.js";
import { caution, later, task } from "../feedback.js";
import { groupsIn } from "../groups.js";
import { field, form, prose } from "../layout.js";
import { badge } from "../outcome.js";

const LONGEST_WORDING = 300;

const retried = (rows) =>
  h(
    "ul",
    { class: "wordings" },
    rows.map(({ text, decision, answered }) => {
      const elsewhere = decision === "assert" && !answered && h("span", { class: "muted" }, t("review.elsewhere"));
      return h("li", {}, badge(decision), prose("span", text), elsewhere);
    }),
  );

/**
 * A button that opens the form. Other people's wordings are offered unticked: they become knowledge only if the owner chooses them.
 * `held` is the answer being edited, and `reported` says that the traces quote an owner's answer.
 */
export function answering(item, label, wordings, traceIds, options = {}) {
  const name = `answer ${options.held?.entry_id ?? traceIds.toSorted()[0]}`;
  return item.opener(label, () => answerForm(item, name, wordings, traceIds, options), name);
}

function answerForm(item, name, [first, ...others], traceIds, { beforehand, held, reported }) {
  const typed = draft(name);
  const question = bound(typed, "question", h("input", { required: true, maxlength: LONGEST_WORDING }));
  const answer = bound(typed, "answer", h("textarea", { required: true, maxlength: 2000, rows: 3 }));
  question.value ||= first.slice(0, LONGEST_WORDING);
  answer.value ||= held?.answer ?? "";
  const option = (held || reported) && tick(held ? t("answers.correction") : t("answers.replaces"), { checked: !held });
  const audience = bound(typed, "audience", h("input", {}));
  const boxes = others.filter((text) => text.length <= LONGEST_WORDING).map((value) => h("input", { type: "checkbox", value, checked: Boolean(held) }));
  const submit = h("button", { class: "primary" }, t("review.publish"));
  const publish = task({ button: submit, outlet: item.outlet, waiting: t("review.publishing") }, async () => {
    const rewordings = boxes.filter((box) => box.checked).map((box) => box.value);
    const body = { question: question.value, answer: answer.value, rewordings, trace_ids: traceIds, audience: groupsIn(audience.value) };
    const ticked = option?.control?.checked;
    if (held) Object.assign(body, { replaces: held.entry_id, correction: ticked });
    else if (!ticked) body.replaces = "";
    await beforehand?.();
    const made = await call("review/answers", {}, { body });
    const replaced = made.change.replaced.length > 0 && h("p", {}, t("review.replaced"));
    const against = made.contradicts.map(({ source_uri: name, content }) => caution(t("answers.contradicts", { name }), prose("p", content)));
    return made.closed === traceIds.length
      ? item.done(t("review.published"), replaced, against, retried(made.retried))
      : caution(t("review.partly"), replaced, against, h("p", {}, t("review.partlyMeans")), retried(made.retried));
  });
  const discard = () => {
    drop(name);
    box.remove();
    item.outlet.focus();
  };
  const box = form(
    { class: "stack" },
    publish,
    later(call("knowledge").then(({ demo, files }) => demo && files.length > 0 && caution(t("review.endsDemo")))),
    field(t("review.question"), question, t("review.questionHint")),
    boxes.length > 0 &&
      h("fieldset", {}, h("legend", {}, t("review.alsoAsked")), boxes.map((box) => h("label", {}, box, prose("span", box.value)))),
    field(t("review.answer"), answer, t("review.becomesKnowledge")),
    field(t("groups.audience"), audience, t("review.audienceHint")),
    option,
    h("div", { class: "row" }, submit, button(t("discard"), discard)),
  );
  return box;
}
