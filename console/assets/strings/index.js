// A string has its two languages side by side. A view brings a file of its own.

import ask from "./ask.js";
import audit from "./audit.js";
import check from "./check.js";
import knowledge from "./knowledge.js";
import menus from "./menus.js";
import originals from "./originals.js";
import outcomes from "./outcomes.js";
import overview from "./overview.js";
import people from "./people.js";
import review from "./review.js";
import rules from "./rules.js";
import shell from "./shell.js";
import time from "./time.js";
import traces from "./traces.js";
import verdicts from "./verdicts.js";

export const strings = Object.assign(
  {},
  ...[shell, outcomes, verdicts, ask, check, traces, knowledge, rules, menus, review, audit, people, overview],
  originals,
  time,
);
