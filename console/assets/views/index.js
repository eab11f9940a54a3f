// Every view. One with a symbol is in the navigation, in this order, and the first that a key may open is its home.

import { approvals } from "./approvals.js";
import { ask } from "./ask.js";
import { audit } from "./audit.js";
import { check } from "./check.js";
import { key } from "./key.js";
import { file, version } from "./knowledge-versions.js";
import { knowledge } from "./knowledge.js";
import { overview } from "./overview.js";
import { people } from "./people.js";
import { person } from "./person.js";
import { review } from "./review.js";
import { ruleEdit } from "./rule-edit.js";
import { rule } from "./rule.js";
import { rules } from "./rules.js";
import { trace } from "./trace.js";
import { traces } from "./traces.js";

export const views = [
  { path: "ask", section: "ask", symbol: "bubble", roles: ["ask"], render: ask },
  { path: "check", section: "check", symbol: "checklist", roles: ["ask"], render: check },
  { path: "traces", section: "traces", symbol: "list", roles: ["ask", "audit"], render: traces },
  { path: "traces/{id}", section: "traces", roles: ["ask", "audit"], render: trace },
  { path: "knowledge", section: "knowledge", symbol: "file", roles: ["edit", "audit"], render: knowledge },
  { path: "knowledge/file", section: "knowledge", roles: ["edit", "audit"], render: file },
  { path: "knowledge/versions/{number}", section: "knowledge", roles: ["edit", "audit"], render: version },
  { path: "rules", section: "rules", symbol: "scales", roles: ["ask", "edit", "audit"], render: rules },
  { path: "rules/{id}", section: "rules", roles: ["ask", "edit", "audit"], render: rule },
  { path: "rules/{id}/edit", section: "rules", roles: ["edit"], render: ruleEdit },
  { path: "new-rule", section: "rules", roles: ["edit"], render: ruleEdit },
  { path: "review", section: "review", symbol: "tray", roles: ["edit"], render: review },
  { path: "audit", section: "audit", symbol: "shield", roles: ["audit"], render: audit },
  { path: "overview", section: "overview", symbol: "bars", roles: ["edit", "audit"], render: overview },
  { path: "approvals", section: "approvals", symbol: "tick", roles: ["edit"], render: approvals },
  { path: "people", section: "people", symbol: "person", roles: ["audit"], render: people },
  { path: "people/{name}", section: "people", roles: ["audit"], render: person },
  { path: "keys/{name}", section: "people", roles: ["admin"], render: key },
];
