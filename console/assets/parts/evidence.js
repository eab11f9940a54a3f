// The passages behind an answer, with the quoted words marked.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { languageOf, t } from "../lib/i18n.js";
import { href } from "../lib/router.js";
import { may } from "../lib/session.js";
import { later } from "./feedback.js";
import { icon } from "./icons.js";
import { original } from "./knowledge/original.js";
import { passage, position } from "./knowledge/passages.js";
import { code, disclosure, prose } from "./layout.js";

const OWNERS_ANSWER = /^answer-[0-9a-f]{12}/;

/** The claim that the evidence graph draws from a passage, and whether it contradicts the answer. */
function claimOf({ nodes, edges }, cited) {
  const id = edges.find((edge) => edge.source === `evidence:${cited.id}`)?.target;
  return {
    text: nodes.find((node) => node.id === id && node.kind === "claim")?.label,
    contradicts: edges.some((edge) => edge.source === id && edge.relation === "contradicts"),
  };
}

/** The first of the candidates that stands in the text word for word is marked. */
function marked(text, candidates) {
  const quoted = candidates.find((candidate) => candidate && text.includes(candidate));
  if (!quoted) return text;
  const start = text.indexOf(quoted);
  return [text.slice(0, start), h("mark", {}, quoted), text.slice(start + quoted.length)];
}

/** A tool's answer is some of its result's lines. */
function markedLines(text, response) {
  const quoted = new Set(response.split("\n"));
  return text.split(/(\n)/).map((line) => (line && quoted.has(line) ? h("mark", {}, line) : line));
}

/** The passage among its neighbours, in the version that the answer used. */
async function inSource({ id }, version, day, mark) {
  const { passages, at, file } = await call("knowledge/source", { id, version, around: 3 });
  const shown = passages.map((each, index) =>
    index === at ? passage(each, mark(each.content), { "aria-current": "true" }) : passage(each),
  );
  return [
    h("ol", { class: "source" }, shown),
    may(["edit", "audit"]) && h("a", { href: href("knowledge/file", { name: file, version, day }) }, t("evidence.whole")),
  ];
}

function origin({ source, source_uri: uri }) {
  if (source === "tool")
    return [h("strong", {}, icon("plug"), uri), h("span", { class: "badge inquiry" }, t("evidence.tool"))];
  if (source === "rule") return [h("strong", {}, uri), h("span", { class: "badge inquiry" }, t("evidence.rule"))];
  if (source !== "web") return h("strong", {}, icon("file"), uri);
  const name = /^https?:\/\//i.test(uri)
    ? h("a", { href: uri, target: "_blank", rel: "noopener noreferrer" }, uri)
    : uri;
  return [h("strong", {}, icon("globe"), name), h("span", { class: "badge caution" }, t("evidence.web"))];
}

function item({ versions, time, as_of }, cited, number, mark = (text) => text, flag = null) {
  const own = cited.source === "knowledge";
  return h(
    "li",
    {},
    h(
      "div",
      { class: "citation" },
      h("span", { class: "ordinal" }, number),
      origin(cited),
      cited.position ? h("span", {}, position(cited.position)) : null,
      flag,
      own && code(cited.id),
    ),
    cited.headings.length > 0 && prose("p", cited.headings.join(" › "), "muted small"),
    h("blockquote", { class: "prose", lang: languageOf(cited.content) }, mark(cited.content)),
    own && !OWNERS_ANSWER.test(cited.id) && original({ id: cited.id, version: versions.knowledge }),
    own && disclosure(t("evidence.source"), () => later(inSource(cited, versions.knowledge, as_of ?? time.slice(0, 10), mark))),
  );
}

export function evidence(answer) {
  const quotation = answer.quotation ?? answer.generated_response;
  // When sources disagree, the response quotes each on a line that starts with its number.
  const sides = quotation.split(/\n\[\d+\] /).slice(1);
  const unheaded = (text, { headings }) => text?.replace(`${headings.at(-1)}\n`, "");
  const items = answer.evidence.map((cited, index) => {
    const claim = claimOf(answer.genealogy, cited);
    const flag = claim.contradicts && h("span", { class: "badge caution" }, icon("warning"), t("evidence.contradicts"));
    const mark = (text) =>
      cited.source === "tool"
        ? markedLines(text, quotation)
        : marked(text, [unheaded(quotation, cited), unheaded(sides[index], cited), claim.text]);
    return item(answer, cited, index + 1, mark, flag);
  });
  return h("section", { class: "evidence" }, h("h3", {}, t("evidence.title")), h("ol", {}, items));
}

/** Nearby passages. Nothing in them is marked, as nothing in them is the answer. */
export function leads(answer) {
  if (!answer.evidence.length) return null;
  const items = answer.evidence.map((cited, index) => item(answer, cited, index + 1));
  return h("section", { class: "leads" }, h("h3", {}, t("evidence.leads")), h("ol", {}, items));
}
