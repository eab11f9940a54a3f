// Marking an answer right or wrong.

import { call } from "../lib/api.js";
import { h, put } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { called, may, session } from "../lib/session.js";
import { draft, drop, hasDraft } from "../lib/unsaved.js";
import { bound, input } from "./controls.js";
import { failure, task } from "./feedback.js";
import { field, form, prose } from "./layout.js";

export const sendMark = (id, right, comment = "") => call("traces/{id}/marks", { id }, { body: { right, comment } });

export const markMade = ({ right, by, time, comment }) => [
  h("p", { class: "muted small" }, t(right ? "mark.rightBy" : "mark.wrongBy", { by: called(by) }), " · ", moment(time)),
  comment ? prose("p", comment) : null,
];

/** Each person's newest mark, with the last comment that they made to the same effect. */
const standing = (newestFirst) =>
  [...Map.groupBy(newestFirst, ({ by }) => by).values()].map((theirs) => {
    const last = theirs.find((each) => each.comment || each.right !== theirs[0].right);
    return last?.right === theirs[0].right ? last : theirs[0];
  });

/** With `recall`, it first fetches the marks that have been made. */
export function marking(id, { decision: { decision_type: type }, evidence }, { recall = false } = {}) {
  const isDefer = type === "defer";
  if (!isDefer && !(["assert", "hedge"].includes(type) && evidence.length)) return false;
  const made = [];
  const own = () => standing(made).find(({ by }) => by === session.caller.name);
  const [told, commenting, outlet] = [h("div"), h("div"), h("div", { "aria-live": "polite" })];
  const [right, wrong] = [t("mark.right"), t(isDefer ? "mark.missed" : "mark.wrong")].map((label) =>
    h("button", { type: "button", "aria-pressed": "false" }, label),
  );
  const show = () => {
    [right.ariaPressed, wrong.ariaPressed] = [own()?.right === true, own()?.right === false];
    put(told, standing(made).map(markMade));
  };
  const sending = (button, work) => task({ button, outlet, waiting: t("mark.sending") }, work);
  const send = async (isRight, comment) => {
    made.unshift(await sendMark(id, isRight, comment));
    show();
  };
  const name = `mark ${id}`;
  const closeComment = () => {
    drop(name);
    put(commenting);
  };

  function openComment() {
    const comment = bound(draft(name), "comment", input({ maxlength: 2000, required: true }));
    comment.value ||= own()?.comment ?? "";
    const button = h("button", {}, t("mark.send"));
    const submit = sending(button, async () => {
      await send(false, comment.value);
      wrong.focus();
      closeComment();
    });
    put(commenting, form({ class: "row" }, submit, field(t("mark.why"), comment), button));
  }

  right.addEventListener("click", sending(right, () => send(true).then(closeComment)));
  wrong.addEventListener(
    "click",
    sending(wrong, async () => {
      // After someone else's mark, saying it again is a new report.
      if (own()?.right !== false || made[0].by !== session.caller.name) await send(false, own()?.comment);
      openComment();
    }),
  );
  if (hasDraft(name)) openComment();
  if (recall) {
    call("traces/{id}/marks", { id }).then(
      ({ marks }) => {
        made.push(...marks);
        show();
      },
      (error) => put(outlet, failure(error)),
    );
  }
  const question = t(isDefer ? "mark.askDefer" : "mark.ask");
  return h(
    "div",
    { class: "marking" },
    may(["ask", "edit"]) && h("div", { role: "group", "aria-label": question }, h("span", {}, question), !isDefer && right, wrong),
    told,
    commenting,
    outlet,
  );
}
