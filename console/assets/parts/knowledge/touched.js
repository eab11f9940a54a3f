// The owners' answers and rules that a publication would hold back.

import { h } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { href } from "../../lib/router.js";
import { caution } from "../feedback.js";
import { prose } from "../layout.js";

/** `named(file)` gives the question of an answer's file. */
export function touched({ unconfirmed_answers: answers = [], unconfirmed_rules: rules = [] }, named) {
  const list = (items) => h("ul", {}, items.map((item) => h("li", {}, item)));
  return [
    answers.length > 0 && caution(t("touched.answers"), list(answers.map((file) => prose("span", named(file))))),
    rules.length > 0 && caution(t("touched.rules"), list(rules.map((id) => h("a", { href: href("rules/{id}", { id }) }, id)))),
  ];
}
