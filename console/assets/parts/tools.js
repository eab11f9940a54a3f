// The tool calls that a question caused.

import { h } from "../lib/dom.js";
import { literal } from "../lib/exact.js";
import { t } from "../lib/i18n.js";
import { inUsersWords } from "../lib/messages.js";
import { icon } from "./icons.js";
import { code, disclosure, json, prose } from "./layout.js";

function made({ server, tool, arguments: given, result, error }) {
  const failed = error !== null;
  return h(
    "li",
    {},
    h(
      "p",
      { class: "citation" },
      h("strong", {}, icon("plug"), `${server} / ${tool}`),
      failed && h("span", { class: "badge bad" }, icon("cross"), t("outcome.failure")),
    ),
    code(literal(given)),
    failed ? prose("p", inUsersWords(error), "small") : disclosure(t("tools.result"), () => json(result)),
  );
}

/** Where tools are configured, a reader may take any answer for live data, so the lack of a call is news. */
export function toolCalls({ tool_calls: calls, versions }) {
  if (!calls.length) return versions.tools && h("p", { class: "uncalled" }, icon("plug"), t("tools.none"));
  return h("section", { class: "calls" }, h("h3", {}, t("tools.title")), h("ol", {}, calls.map(made)));
}
