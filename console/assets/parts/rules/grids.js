// The parts of a rule that are edited as rows. Each edits the object that it is given.

import { h, put } from "../../lib/dom.js";
import { readCell, showCell } from "../../lib/exact.js";
import { t, term } from "../../lib/i18n.js";
import { bound, button, input, select } from "../controls.js";
import { icon } from "../icons.js";
import { field } from "../layout.js";

/** A part that redraws itself. `change(edit)` makes a handler that edits, redraws and tells the form. */
export function editable(draw) {
  const box = h("div", { class: "stack", tabindex: -1 });
  const change = (edit) => () => {
    edit();
    put(box, draw(change)).focus({ preventScroll: true });
    for (const type of ["input", "change"]) box.dispatchEvent(new Event(type, { bubbles: true }));
  };
  return Object.assign(put(box, draw(change)), { change });
}

export const remover = (label, onclick) =>
  h("button", { type: "button", class: "remove", "aria-label": label, title: label, onclick }, icon("close"));

/** A control for `owner[name]` that converts. Text that `read` throws on makes the form invalid. */
export function converting(owner, name, [show, read], attributes) {
  const oninput = ({ target }) => {
    try {
      owner[name] = read(target.value);
      target.setCustomValidity("");
    } catch {
      target.setCustomValidity(t("grid.invalid"));
    }
  };
  return input({ ...attributes, value: show(owner[name] ?? null), oninput });
}

export const TEXT = [(text) => text ?? "", (text) => text.trim() || null];
const CELL = [showCell, readCell];
export const WORDS = [
  (words) => words?.join(" | "),
  (text) =>
    text
      .split(/[|｜]/)
      .map((word) => word.trim())
      .filter(Boolean),
];

/** Columns are {key, label, as or options, head?, required?}. */
function grid(label, columns, rows, blank, change, ...buttons) {
  const cell = (row, number, { key, label, as, options, required }) => {
    const attributes = { required, "aria-label": t("grid.cell", { column: label, number }) };
    return h("td", {}, options ? bound(row, key, select(options, null, attributes)) : converting(row, key, as, attributes));
  };
  const line = (row, at) =>
    h(
      "tr",
      {},
      columns.map((column) => cell(row, at + 1, column)),
      h(
        "td",
        { class: "tight" },
        remover(
          t("grid.removeRow", { number: at + 1 }),
          change(() => rows.splice(at, 1)),
        ),
      ),
    );
  const heads = h(
    "tr",
    {},
    columns.map((column) => h("th", { scope: "col" }, column.head ?? column.label)),
    h("td"),
  );
  return [
    rows.length > 0 &&
      h(
        "div",
        { class: "grid" },
        h("table", { "aria-label": label }, h("thead", {}, heads), h("tbody", {}, rows.map(line))),
      ),
    h(
      "div",
      { class: "row" },
      button(
        t("grid.addRow"),
        change(() => rows.push(blank())),
        "plus",
      ),
      buttons,
    ),
  ];
}

/** `rows` are [name, value]. */
export function pairs(label, rows, [names, values], as = TEXT, required = true) {
  const columns = [
    { key: 0, label: names, as: TEXT, required: true },
    { key: 1, label: values, as, required },
  ];
  return editable((change) => grid(label, columns, rows, () => [], change));
}

export const lookup = (table) =>
  editable((change) => {
    const { inputs, outputs, rows } = table;
    const otherwise = (table.otherwise ??= outputs.map(() => null));
    /** Removes a column, or with `added` inserts one, in its list of names and in every row. */
    const splice = (names, at, added) => {
      const edit = (list, place) => (added ? list.splice(place, 0, null) : list.splice(place, 1));
      for (const row of rows) edit(row, names === inputs ? at : inputs.length + at);
      if (names === outputs) edit(otherwise, at);
      edit(names, at);
    };
    const column = (names, what) => (_, at) => {
      const label = `${what} ${at + 1}`;
      const remove =
        names.length > 1 &&
        remover(
          t("grid.remove", { what: label }),
          change(() => splice(names, at)),
        );
      const head = [
        label,
        h("div", { class: "joined" }, converting(names, at, TEXT, { required: true, "aria-label": label }), remove),
      ];
      return { key: names === inputs ? at : inputs.length + at, label, head, as: CELL };
    };
    const columns = [
      ...inputs.map(column(inputs, t("lookup.input"))),
      ...outputs.map(column(outputs, t("lookup.output"))),
    ];
    const add = (label, names) =>
      button(
        label,
        change(() => splice(names, names.length, true)),
        "plus",
      );
    const fallback = (_, at) =>
      field(`${t("lookup.otherwise")}: ${t("lookup.output")} ${at + 1}`, converting(otherwise, at, CELL));
    return [
      h("p", { class: "muted small" }, t("lookup.hint")),
      grid(
        t("rule.table"),
        columns,
        rows,
        () => columns.map(() => null),
        change,
        add(t("lookup.input"), inputs),
        add(t("lookup.output"), outputs),
      ),
      h("div", { class: "fields" }, outputs.map(fallback)),
    ];
  });

export function totals(rows) {
  const periods = ["", "day", "week", "month", "quarter", "year"].map((each) => [each, term("per", each)]);
  const ways = { name: TEXT, sum: TEXT, by: WORDS, per: null, date: TEXT, claim: WORDS, year_starts: TEXT };
  const columns = Object.entries(ways).map(([key, as]) => ({
    key,
    as,
    options: !as && periods,
    label: term("totals", key),
    required: key === "name" || key === "claim",
  }));
  return editable((change) => [
    h("p", { class: "muted small" }, t("totals.hint")),
    grid(t("rule.totals"), columns, rows, () => ({}), change),
  ]);
}

export function procedure(steps) {
  const setting = (name, as, required) => field(term("procedure", name), converting(steps, name, as, { required }));
  const columns = Object.entries({ at: WORDS, event: TEXT, to: TEXT, when: TEXT }).map(([key, as]) => ({
    key,
    as,
    label: term("procedure", key),
    required: key !== "when",
  }));
  return [
    h(
      "div",
      { class: "fields" },
      [setting("events", TEXT, true), setting("action", TEXT), setting("start", TEXT, true)],
      [setting("must_reach", WORDS), setting("ignore", WORDS)],
    ),
    editable((change) => grid(t("rule.procedure"), columns, steps.transitions, () => ({}), change)),
  ];
}
