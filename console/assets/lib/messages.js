// The server words its messages in English, for every front end, and keeps them so in jobs and traces.
// Here they are looked up by that wording, as gettext does. A line that is not listed is shown as it came.

import { MESSAGES, PLACES, WORDS } from "../strings/messages/index.js";
import REASONS from "../strings/messages/reasons.js";
import { language, term } from "./i18n.js";

// Each matches what is quoted too, so that a joint inside a user's own text is passed over.
const AFTER_PLACE = /"[^"]*"|`[^`]*`|「[^」]*」|(: )/g;
const BETWEEN_REASONS = /"[^"]*"|「[^」]*」|(; |。|(?<=\.) | (?=\(and [\d,]+ more\)$))/g;
const MOST_PLACES = 8;

const joints = (text, pattern) => [...text.matchAll(pattern)].filter((found) => found[1]);
const unstopped = (text) => text.replace(/\.$/, "");

/** The longest first, as the shorter may be a part of it. */
const prepared = (messages) =>
  Object.entries(messages)
    .sort(([one], [other]) => other.length - one.length)
    .map(([wording, said]) => ({ pieces: unstopped(wording).split("{}"), said: typeof said === "string" ? { ja: said } : said }));
const [errors, reasons] = [prepared(MESSAGES), prepared({ ...MESSAGES, ...REASONS })];

/** What stands between the pieces of a wording that is the whole text. Null if it does not fit. */
function fit(text, [first, ...others]) {
  if (!others.length) return unstopped(text) === first ? [] : null;
  const last = others.pop();
  if (!text.startsWith(first) || !unstopped(text).endsWith(last)) return null;
  const end = unstopped(text).length - last.length;
  const values = [];
  let at = first.length;
  for (const piece of others) {
    const start = text.indexOf(piece, at);
    if (start < 0) return null;
    values.push(text.slice(at, start));
    at = start + piece.length;
  }
  return at <= text.length - last.length ? [...values, text.slice(at, end)] : null;
}

/** A line is any number of places, each ending in a colon, and then a message. */
function lookUp(line, wordings) {
  const starts = [0, ...joints(line, AFTER_PLACE).slice(0, MOST_PLACES).map(({ index }) => index + 2)];
  // A wording that begins with a value would take the places for part of it, so it is tried last, and from the end.
  const tries = [...starts.map((start) => [start, true]), ...starts.toReversed().map((start) => [start, false])];
  for (const [start, beginsWithWords] of tries) {
    for (const { pieces, said } of wordings) {
      const values = Boolean(pieces[0]) === beginsWithWords && fit(line.slice(start), pieces);
      if (values) return { start, said: said[language()], values };
    }
  }
  return null;
}

function reworded(line, wordings) {
  const { start, said, values } = lookUp(line, wordings) ?? {};
  if (!said) return start === undefined ? withinLine(line, wordings) : line;
  const value = (_, nested, index) => (nested ? inner(values[index].trim()) : values[index]);
  return (start ? `${place(line.slice(0, start - 2))}: ` : "") + said.replace(/{(\*?)(\d)}/g, value);
}

/** A library's own words may follow a message of ours. */
function withinLine(line, wordings) {
  const last = joints(line, AFTER_PLACE).slice(0, MOST_PLACES).at(-1);
  return last ? reworded(line.slice(0, last.index), wordings) + line.slice(last.index) : line;
}

function place(text) {
  const named = term("field", text);
  if (named !== text) return named;
  const said = reworded(text, errors);
  return language() === "ja" ? PLACES.reduce((so, [pattern, words]) => so.replace(pattern, words), said) : said;
}

function inner(value) {
  if (language() === "ja" && Object.hasOwn(WORDS, value)) return WORDS[value];
  const said = place(value);
  return said === value ? reasonInUsersWords(value) : said;
}

export const inUsersWords = (message) => message.split("\n").map((line) => reworded(line, errors)).join("\n");

/** For the reason of a verdict, or of one rule's result. Its figures and formulas stay as they were recorded. */
export function reasonInUsersWords(reason) {
  let [said, at] = ["", 0];
  for (const { 0: joint, index } of joints(reason, BETWEEN_REASONS)) {
    said += reworded(reason.slice(at, index), reasons) + joint;
    at = index + joint.length;
  }
  return said + reworded(reason.slice(at), reasons);
}
