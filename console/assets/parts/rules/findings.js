// What is likely to be a mistake in a rule, said before it is approved.

import { call } from "../../lib/api.js";
import { t } from "../../lib/i18n.js";
import { inUsersWords } from "../../lib/messages.js";
import { caution } from "../feedback.js";
import { prose } from "../layout.js";

const MOST = 20;

export function findingsNotice(findings = []) {
  const title = findings.some((each) => each.blocks) ? t("lint.blocks") : t("lint.warns");
  return findings.length > 0 && caution(title, findings.slice(0, MOST).map((each) => prose("p", inUsersWords(each.message))));
}

/** `isNew` is for a rule that has never been approved, whose approval would end the demo. */
export async function beforeApproval(rule, isNew, signal) {
  const { findings } = await call("rules/lint", {}, { body: { rules: [rule] }, signal });
  const endsDemo = isNew && (await call("rules", { limit: 1 }, { signal })).demo;
  return [findingsNotice(findings.filter((each) => each.check !== "source")), endsDemo && caution(t("lint.demo"))];
}
