// The server words its messages in English, for every front end, and keeps them so in jobs and traces.
// Here they are looked up by that wording, as gettext does. A line that is not listed is shown as it came.

import { MESSAGES, PLACES } from "../strings/messages.js";
import { language, term } from "./i18n.js";

/** What stands for each {} of a wording that ends the line, after what stands before it. Null if it does not fit. */
function fit(said, wording) {
  const line = said.replace(/\.$/, "");
  const pieces = wording.replace(/\.$/, "").split("{}");
  const ending = pieces.pop();
  if (!line.endsWith(ending)) return null;
  const [found, body] = [[], line.slice(0, line.length - ending.length)];
  let at = 0;
  for (const piece of pieces) {
    // A wording that starts with a value starts after the place that the line names.
    const start = piece || at ? body.indexOf(piece, at) : body.includes(": ") ? body.indexOf(": ") + 2 : 0;
    if (start < 0) return null;
    found.push(body.slice(at, start));
    at = start + piece.length;
  }
  return [...found, body.slice(at)];
}

function place(text) {
  const named = term("field", text.slice(0, -2));
  if (text.endsWith(": ") && named !== text.slice(0, -2)) return `${named}: `;
  return language() === "ja" ? PLACES.reduce((said, [pattern, words]) => said.replace(pattern, words), text) : text;
}

/** The longest first, as the shorter may be a part of it. */
const wordings = Object.keys(MESSAGES).sort((one, other) => other.length - one.length);

function reworded(line) {
  for (const wording of wordings) {
    const [before, ...values] = fit(line, wording) ?? [];
    if (before === undefined) continue;
    const said = typeof MESSAGES[wording] === "string" ? { ja: MESSAGES[wording] } : MESSAGES[wording];
    return said[language()] ? place(before) + said[language()].replace(/{(\d)}/g, (_, index) => values[index]) : line;
  }
  return line;
}

export const inUsersWords = (message) => message.split("\n").map(reworded).join("\n");
