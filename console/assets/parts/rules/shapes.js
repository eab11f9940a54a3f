// The usual kinds of rule. Each sets up a new rule's parts, and gives the menus' rows that are left to fill in.

import { t } from "../../lib/i18n.js";

const when = (test = "is") => [{ test }];

export const SHAPES = {
  limit: () => ({ applies_when: when(), expression: [{ test: "atMost" }] }),
  deadline: () => ({ expression: [{ test: "within" }] }),
  approval: () => ({ applies_when: when("over"), expression: [{ test: "yes" }, { test: "differs" }] }),
  table(copy) {
    copy.table = { inputs: [null], outputs: [t("shape.limitName")], rows: [[null, null], [null, null]] };
    return { expression: [{ test: "atMost", value: t("shape.limitName") }] };
  },
  cap(copy) {
    copy.totals = [{ name: t("shape.totalName"), per: "month" }];
    return { applies_when: when(), expression: [{ test: "atMost", fact: t("shape.totalName") }] };
  },
  once(copy) {
    copy.totals = [{ name: t("shape.countName") }];
    copy.expression = `${t("shape.countName")} <= 1`;
    return {};
  },
  declaration(copy) {
    copy.declares = { values: [] };
    return {};
  },
};
