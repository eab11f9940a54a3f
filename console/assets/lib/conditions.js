// The usual conditions, to and from their formulas. A row is {fact, test, value, other}.

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}_][\p{L}\p{N}_]*)*`;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?`;
const FACT = String.raw`fact\(${QUOTED}\)|${NAME}`;
const ITEM = `${QUOTED}|${NUMBER}`;
const RESERVED = `and as assert async await break class continue def del elif else except false finally for from global if
  import in is lambda none nonlocal not null or pass raise return true try while with yield`.split(/\s+/);

const whole = (pattern) => new RegExp(`^(?:${pattern})$`, "u");
const isName = (text) => whole(NAME).test(text) && !RESERVED.includes(text.toLowerCase());
const asFact = (name) => (isName(name) ? name : `fact(${JSON.stringify(name)})`);
const unquoted = (text) => (/^(fact\()?"/.test(text) ? JSON.parse(text.replace(/^fact\((.*)\)$/, "$1")) : text);

/** The digits of ¥12,000 or １２０００円, and nothing for what is no amount. */
function digits(typed) {
  const bare = typed.normalize("NFKC").replace(/^[¥$€£] ?| ?円$/g, "");
  const plain = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(bare) ? bare.replaceAll(",", "") : bare;
  return whole(NUMBER).test(plain) ? plain : null;
}

/** Each kind of blank has its pattern, and turns what is typed into a formula and back. */
const BLANKS = {
  fact: [FACT, asFact, unquoted],
  // In quotes, a fact's name is seen to be meant as one. A rule's own values cannot be written so.
  peer: [FACT, (name, own) => (own.includes(name) ? name : `fact(${JSON.stringify(name)})`), unquoted],
  item: [ITEM, (typed) => digits(typed) ?? JSON.stringify(typed), unquoted],
  items: [
    `(?:${ITEM})(?:, (?:${ITEM}))*`,
    (typed) => typed.split(/[|｜、]|,(?!\d{3})/).map((each) => each.trim()).filter(Boolean).map(BLANKS.item[1]).join(", "),
    (text) => text.match(new RegExp(ITEM, "gu")).map(unquoted).join(" | "),
  ],
  limit: [`${ITEM}|${FACT}`, (typed) => digits(typed) ?? (/^\p{N}/u.test(typed) ? JSON.stringify(typed) : asFact(typed)), unquoted],
};

/** A formula with a blank for each field of the row. */
export const TESTS = {
  is: "{fact:fact} == {value:item}",
  isNot: "{fact:fact} != {value:item}",
  oneOf: "{fact:fact} in [{value:items}]",
  noneOf: "{fact:fact} not in [{value:items}]",
  atMost: "{fact:fact} <= {value:limit}",
  under: "{fact:fact} < {value:limit}",
  atLeast: "{fact:fact} >= {value:limit}",
  over: "{fact:fact} > {value:limit}",
  yes: "{fact:fact}",
  no: "not {fact:fact}",
  sameAs: "{fact:fact} == {other:peer}",
  differs: "{fact:fact} != {other:fact}",
  within: "days_between({other:fact}, {fact:fact}) <= {value:limit}",
};
const BLANK = /{(\w+):(\w+)}/g;

export const fieldsOf = (test) => [...TESTS[test].matchAll(BLANK)].map(([, name]) => name);

const isFilled = (row) => fieldsOf(row.test).every((name) => row[name]?.trim());

const write = (row, own) => TESTS[row.test].replace(BLANK, (_, name, kind) => BLANKS[kind][1](row[name].trim(), own));

/** `own` are the names of the rule's own values. A row that is not filled in is left out. */
export const formulaOf = ({ rows, joint }, own) =>
  rows.filter(isFilled).map((row) => write(row, own)).join(` ${joint} `);

function read(text, own) {
  for (const [test, template] of Object.entries(TESTS)) {
    const pattern = template.replace(/[()[\]]/g, "\\$&").replace(BLANK, (_, name, kind) => `(?<${name}>${BLANKS[kind][0]})`);
    const found = text.match(whole(pattern));
    if (!found) continue;
    const row = { test };
    for (const [, name, kind] of template.matchAll(BLANK)) row[name] = BLANKS[kind][2](found.groups[name]);
    // Only what would be written back just as it is, so that the menus never change a formula's meaning.
    if (isFilled(row) && write(row, own) === text) return row;
  }
  return null;
}

/** Null for a formula that the menus cannot show. */
export function conditionsOf(formula, own) {
  const text = formula?.trim() ?? "";
  for (const joint of ["and", "or"]) {
    try {
      const rows = text ? text.split(` ${joint} `).map((part) => read(part, own)) : [];
      if (rows.every(Boolean)) return { rows, joint };
    } catch {
      break; // An escape that JSON does not have.
    }
  }
  return null;
}
