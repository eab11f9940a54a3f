// A rule as a form. The form edits a working copy, which `ruleOf` turns back into a rule.

import { h } from "../../lib/dom.js";
import { ApiError } from "../../lib/http.js";
import { t, term } from "../../lib/i18n.js";
import { bound, button, dayInput, input, select } from "../controls.js";
import { code, disclosure, facts, field } from "../layout.js";
import { TEXT, WORDS, converting, editable, lookup, pairs, procedure, remover, totals } from "./grids.js";
import { menus } from "./menus.js";
import { SHAPES } from "./shapes.js";
import { exampleText } from "./summary.js";

const BLANK = { modality: "MUST", severity: "MEDIUM", scope: {}, let: {}, tags: [], examples: [] };
const BODIES = { procedural: "procedure", definitional: "table", computational: "expression" };
const SAMPLES = {
  limit: "amount <= 50000",
  band: "4 <= hours < 8",
  text: 'country in ["JP", "US"]',
  logic: "approved and not urgent",
  days: "days_between(spent_on, claimed_on) <= 30",
  sum: "sum(i.price for i in items) <= budget",
};

export function workingCopy(rule = BLANK) {
  const copy = structuredClone(rule);
  if (copy.declares) copy.declares.values = Object.entries(copy.declares.values);
  return {
    ...copy,
    scope: Object.entries(copy.scope),
    let: Object.entries(copy.let),
    totals: Object.entries(copy.totals ?? {}).map(([name, total]) => ({ name, ...total })),
    source: copy.source ?? {},
  };
}

function byName(rows) {
  const twice = rows.find(([name], at) => rows.findIndex((row) => row[0] === name) < at);
  if (twice) throw new ApiError(422, t("editor.twice", { name: twice[0] }));
  return Object.fromEntries(rows);
}

const given = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value));

/** It is kept as a rule is, and so needs an id and a statement. */
function declarationOf({ id, statement, scope, declares: { values, ...declares } }) {
  return {
    id: id || ["fact", ...scope.flatMap(([, places]) => places ?? []), declares.fact].join(":"),
    statement: statement || declares.fact,
    kind: "definitional",
    modality: "INFO",
    declares: { ...given(declares), values: byName(values.map(([value, aliases]) => [value, aliases ?? []])) },
  };
}

export function ruleOf(copy) {
  const rule = structuredClone({ ...copy, scope: byName(copy.scope), let: byName(copy.let) });
  rule.totals = byName(rule.totals.map(({ name, ...total }) => [name, given(total)]));
  for (const name of ["id", "applies_when", "expression", "exception"]) rule[name] = rule[name]?.trim();
  rule.source = Object.values(rule.source).some(Boolean) ? { document: "", ...rule.source } : null;
  if (copy.declares) return { ...rule, ...declarationOf(copy) };
  if (rule.table?.otherwise?.every((cell) => cell === null)) rule.table.otherwise = null;
  // The server works the kind out again once it no longer fits the fields.
  const fits = rule.kind in BODIES ? rule[BODIES[rule.kind]] : !Object.values(BODIES).some((body) => rule[body]);
  return { ...rule, kind: fits ? rule.kind : null };
}

const group = (title, ...content) => h("fieldset", { class: "stack" }, h("legend", {}, title), content);

/** A table or a procedure, which a rule may lack. */
const optional = (copy, name, blank, draw) =>
  editable((change) => {
    const what = term("rule", name);
    if (!copy[name])
      return h(
        "p",
        {},
        button(
          t("grid.add", { what }),
          change(() => (copy[name] = blank())),
          "plus",
        ),
      );
    return group(
      what,
      draw(copy[name]),
      h(
        "p",
        {},
        button(
          t("grid.remove", { what }),
          change(() => (copy[name] = null)),
        ),
      ),
    );
  });

const tick = (owner, name, label) => {
  const box = h("input", { type: "checkbox", checked: owner[name], onchange: () => (owner[name] = box.checked) });
  return h("label", { class: "check" }, box, label);
};

const scopeFields = (copy) =>
  group(
    t("rule.scope"),
    h("p", { class: "muted small" }, t("hint.scope")),
    pairs(t("rule.scope"), copy.scope, [t("editor.name"), t("editor.values")], WORDS),
  );

function declarationFields(copy) {
  const { declares } = copy;
  const kinds = ["number", "text", "boolean", "date", "duration"].map((kind) => [kind, term("factKind", kind)]);
  const limit = (name) => field(term("declares", name), converting(declares, name, TEXT), t("declares.bound"));
  return [
    h(
      "div",
      { class: "fields" },
      field(t("declares.fact"), converting(declares, "fact", TEXT, { required: true })),
      field(t("declares.type"), bound(declares, "type", select([["", t("declares.any")], ...kinds]))),
      ["min", "max"].map(limit),
    ),
    group(t("declares.values"), pairs(t("declares.values"), declares.values, [t("declares.value"), t("declares.aliases")], WORDS, false)),
    tick(declares, "open", t("declares.open")),
    scopeFields(copy),
  ];
}

/** Gives the fields, and a function that adds an example. `known` is the facts and choices of the rules in force. */
export function editor(copy, { isNew, known }) {
  let [parts, shapes, start] = [null, null, {}];
  const fields = editable((change) => {
    const shape = (name) => {
      const choose = change(() => (start = SHAPES[name](Object.assign(copy, { table: null, totals: [], declares: null }))));
      return button(term("shape", name), choose);
    };
    shapes = group(t("shape.title"), h("div", { class: "row" }, Object.keys(SHAPES).map(shape)));
    parts = copy.declares ? { fields: declarationFields(copy) } : ruleFields(copy, isNew, known, start);
    return [isNew && !isBegun(copy) && shapes, parts.fields];
  });
  // Choosing a shape would now undo some work.
  fields.addEventListener("input", () => isBegun(copy) && shapes.remove());
  return { fields, addExample: (example) => parts.addExample(example) };
}

const isBegun = ({ applies_when, expression, exception, procedure, table, totals, declares }) =>
  [applies_when, expression, exception, procedure, declares?.fact, table?.inputs[0], table?.rows[0]?.[0]].some(Boolean) ||
  totals.some(({ sum, claim }) => sum || claim);

function ruleFields(copy, isNew, known, start) {
  const own = (name, control, hint) => field(term("rule", name), bound(copy, name, control), hint);
  const formula = (name) => menus(copy, name, known, start[name]);
  const choice = (name, values) => own(name, select(values.map((value) => [value, term(name, value)])));
  const source = (name) => field(term("source", name), bound(copy.source, name, h("textarea", { rows: 1 })));
  const examples = editable((change) => {
    const item = (example, at) =>
      h(
        "li",
        { class: "joined" },
        code(exampleText(example)),
        remover(
          t("editor.removeExample", { number: at + 1 }),
          change(() => copy.examples.splice(at, 1)),
        ),
      );
    return [
      h("p", { class: "muted small" }, t("hint.examples")),
      copy.examples.length > 0 && h("ol", { class: "examples" }, copy.examples.map(item)),
    ];
  });
  const table = optional(copy, "table", () => ({ inputs: [null], outputs: [null], rows: [[null, null]] }), lookup);
  const steps = optional(copy, "procedure", () => ({ events: "events", transitions: [{}] }), procedure);
  const named = group(t("rule.let"), pairs(t("rule.let"), copy.let, [t("editor.name"), t("editor.formula")]));
  const fields = [
    own("statement", h("textarea", { rows: 2, required: true }), t("hint.statement")),
    [formula("applies_when"), formula("expression"), formula("exception")],
    disclosure(t("editor.help"), () =>
      facts(Object.entries(SAMPLES).map(([name, sample]) => [term("sample", name), code(sample)])),
    ),
    h(
      "div",
      { class: "fields" },
      isNew && own("id", input({ required: true, maxlength: 100 })),
      choice("modality", ["MUST", "MUST_NOT", "SHOULD", "MAY", "INFO"]),
      choice("severity", ["CRITICAL", "HIGH", "MEDIUM", "LOW"]),
      [own("valid_from", dayInput()), own("valid_until", dayInput())],
    ),
    h(
      "details",
      { open: Boolean(copy.table || copy.procedure || copy.let.length || copy.totals.length) },
      h("summary", {}, t("editor.advanced")),
      h("div", { class: "stack" }, table, group(t("rule.totals"), totals(copy.totals)), steps, named),
    ),
    h(
      "details",
      {},
      h("summary", {}, t("editor.more")),
      h(
        "div",
        { class: "stack" },
        scopeFields(copy),
        h("div", { class: "fields" }, ["document", "clause", "quote"].map(source)),
        field(t("rule.tags"), converting(copy, "tags", WORDS), t("hint.bars")),
        field(t("rule.audience"), converting(copy, "audience", WORDS), t("hint.bars")),
        own("notes", h("textarea", { rows: 2 })),
        tick(copy, "reversible", t("hint.reversible")),
      ),
    ),
    group(t("rule.examples"), examples),
  ];
  return { fields, addExample: (example) => examples.change(() => copy.examples.push(example))() };
}
