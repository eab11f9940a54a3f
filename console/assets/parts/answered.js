// The caller's deferred questions that an owner has since answered.

import { call } from "../lib/api.js";
import { h, put } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { failure } from "./feedback.js";
import { card, gradually, prose } from "./layout.js";

const one = ({ question, answer, source_uri, time }) =>
  h(
    "li",
    {},
    prose("strong", question),
    prose("p", answer),
    h("p", { class: "muted small" }, source_uri, " · ", moment(time)),
  );

/** It takes no room while there are none. */
export function answered(signal) {
  const place = h("div", { hidden: true });
  const show = (content) => (put(place, content).hidden = false);
  call("review/answered", {}, { signal }).then(
    ({ answers }) => answers.length && show(card({ title: t("answered.title"), lead: t("answered.lead") }, gradually(answers, one))),
    (error) => signal.aborted || show(failure(error)),
  );
  return place;
}
