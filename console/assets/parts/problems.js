// What a verification or an export found wrong in the store.

import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { inUsersWords } from "../lib/messages.js";
import { traceHref } from "../lib/router.js";
import { notice } from "./feedback.js";
import { code, prose, table } from "./layout.js";

export function broken(problems, title = t("audit.broken")) {
  const place = (row) => (row.shard != null ? t("record.at", row) : row.seal && t("seal.number", { number: row.seal }));
  const link = ({ trace_id }) => (trace_id ? h("a", { href: traceHref(trace_id) }, code(trace_id)) : null);
  const columns = [
    { label: t("audit.problem"), cell: (row) => prose("span", inUsersWords(row.problem)), class: "main" },
    { label: t("record.place"), cell: place, class: "tight" },
    { label: t("trace.id"), cell: link },
  ];
  return [
    notice({ tone: "bad", symbol: "breach", title }, h("p", {}, t("audit.brokenMeans"))),
    table(t("audit.problems"), columns, problems),
  ];
}
