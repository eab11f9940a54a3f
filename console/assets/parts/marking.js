// Marking an answer right or wrong.

import { call } from "../lib/api.js";
import { h, put } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { called, may } from "../lib/session.js";
import { failure, task } from "./feedback.js";
import { field, form, prose } from "./layout.js";

export const sendMark = (id, right, comment = "") => call("traces/{id}/marks", { id }, { body: { right, comment } });

export const markMade = ({ right, by, time, comment }) => [
  h("p", { class: "muted small" }, t(right ? "mark.rightBy" : "mark.wrongBy", { by: called(by) }), " · ", moment(time)),
  comment ? prose("p", comment) : null,
];

/** With `recall`, it first shows the mark that stands. */
export function marking(id, answer, { recall = false } = {}) {
  if (!["assert", "hedge"].includes(answer.decision.decision_type) || answer.evidence.length === 0) return false;
  const outlet = h("div", { "aria-live": "polite" });
  const [right, wrong] = [t("mark.right"), t("mark.wrong")].map((label) =>
    h("button", { type: "button", "aria-pressed": "false" }, label),
  );
  const shown = (mark) => {
    [right.ariaPressed, wrong.ariaPressed] = [mark.right, !mark.right];
    return markMade(mark);
  };
  const marks = (button, work) => task({ button, outlet, waiting: t("mark.sending") }, work);

  function explain() {
    const input = h("input", { maxlength: 2000, required: true });
    const send = h("button", {}, t("mark.send"));
    const submit = () => {
      wrong.focus();
      marks(send, async () => shown(await sendMark(id, false, input.value)))();
    };
    return form({ class: "row" }, submit, field(t("mark.why"), input), send);
  }

  right.addEventListener("click", marks(right, async () => shown(await sendMark(id, true))));
  wrong.addEventListener("click", marks(wrong, async () => [shown(await sendMark(id, false)), explain()]));
  if (recall) {
    call("traces/{id}/marks", { id })
      .then(({ marks: made }) => made.find((mark) => mark.by_owner) ?? made[0])
      .then((mark) => mark && !outlet.hasChildNodes() && put(outlet, shown(mark)))
      .catch((error) => put(outlet, failure(error)));
  }
  return h(
    "div",
    { class: "marking" },
    may(["ask", "edit"]) && h("div", { role: "group", "aria-label": t("mark.ask") }, h("span", {}, t("mark.ask")), right, wrong),
    outlet,
  );
}
