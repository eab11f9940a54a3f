// Checking a sheet of cases, or one case, against all the rules.

import { call, upload } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { encoded } from "../lib/files.js";
import { ApiError } from "../lib/http.js";
import { language, t } from "../lib/i18n.js";
import { inUsersWords, reasonInUsersWords } from "../lib/messages.js";
import { session } from "../lib/session.js";
import { result } from "../parts/check/result.js";
import { dropZone, filters, input } from "../parts/controls.js";
import { newOutlet, nothing, showing } from "../parts/feedback.js";
import { field, form, page } from "../parts/layout.js";
import { factFields } from "../parts/rules/facts.js";

/** The sheet itself is reworded, as the file for Excel is written from it. */
function reworded(sheet) {
  for (const row of sheet.rows) {
    row.notes = row.notes.map(inUsersWords);
    for (const problem of row.problems) problem.sentence = reasonInUsersWords(problem.sentence);
  }
  return sheet;
}

export async function check({ query: { domain }, signal }) {
  const known = await call("rules/facts", { scope: domain && `domain=${domain}` }, { signal });
  // The result outlasts a look at a trace or a rule.
  const kept = (session.memory.check ??= { cells: Object.create(null) });
  const outlet = newOutlet();
  const shown = () => result(kept.last, () => run(() => kept.last.given), signal);
  const run = (read) =>
    outlet.querySelector(":scope > .busy") ||
    showing(outlet, t("check.checking"), async (progress) => {
      const [given, scope] = [await read(), domain ? { domain } : null];
      // Leaving the view must not lose the result of rows that are being recorded.
      const sheet = reworded(await upload("check_sheet", "sheets/check", { body: { ...given, scope, language: language() }, progress }));
      kept.last = { given, scope, sheet };
      byHand.open = !sheet.name;
      return shown();
    });
  const take = (files) =>
    run(async () => {
      if (files.length !== 1) throw new ApiError(422, t("check.oneFile"));
      return { file: (await encoded(files))[0] };
    });
  const typed = () => ({ cells: Object.fromEntries(Object.entries(kept.cells).filter(([name]) => Object.hasOwn(known.facts, name))) });
  const fields = factFields(known, kept.cells);
  const oneCase = form(
    { class: "stack" },
    () => run(typed),
    h("div", { class: "fields" }, fields),
    h("p", {}, h("button", { class: "primary" }, t("check.run"))),
  );
  const byHand = h(
    "details",
    { open: !kept.last?.sheet.name },
    h("summary", {}, t("check.one")),
    fields.length ? oneCase : nothing(t("check.noFacts")),
  );
  if (kept.last) outlet.append(...shown().filter(Boolean));
  return page(
    { title: t("nav.check"), lead: t("check.lead") },
    filters("check", field(t("check.domain"), input({ name: "domain", value: domain })), t("check.narrow")),
    dropZone({ label: t("check.drop"), hint: t("check.dropHint") }, take),
    h("div", { class: "card" }, byHand),
    outlet,
  );
}
