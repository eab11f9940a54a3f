// The signed export of a period.

import { call } from "../lib/api.js";
import { download, h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { period } from "../lib/period.js";
import { href } from "../lib/router.js";
import { bound, button, dayInput } from "./controls.js";
import { action, newOutlet, notice } from "./feedback.js";
import { card, code, field } from "./layout.js";
import { broken } from "./problems.js";

/** An open end reaches past the present, whatever this computer's clock says within a day. */
const DAY_MS = 86_400_000;

async function save(days, signal) {
  const { start = new Date(0).toJSON(), end = new Date(Date.now() + DAY_MS).toJSON() } = period(days);
  const [pages, found] = [[], []];
  let leaf;
  do {
    const { lines, next, problems } = await call("audit/export", { start, end, leaf }, { signal });
    // Whatever was signed is a string in these lines, so it survives being parsed.
    pages.push(new Blob(lines.map((line) => `${JSON.stringify(line)}\n`)));
    found.push(...problems);
    leaf = next;
  } while (leaf !== null);
  const name = `${["audit", days.from, days.to].filter(Boolean).join("_")}.jsonl`;
  download(name, new Blob(pages));
  if (found.length > 0) return broken(found, t("export.broken"));
  return notice(
    { tone: "neutral", symbol: "download", title: t("export.saved") },
    h("p", {}, t("receipt.check")),
    code(`konkyo audit check ${name} --public-key konkyo.pub --csv traces.csv`),
  );
}

export function exporting(signal) {
  const [days, outlet] = [{}, newOutlet()];
  return card(
    { title: t("export.title"), lead: t("export.lead") },
    h(
      "div",
      { class: "row" },
      ["from", "to"].map((name) => field(t(`filter.${name}`), bound(days, name, dayInput()))),
      button(t("export.browse"), () => (location.hash = href("traces", days)), "list"),
      action({ label: t("export.download"), symbol: "download", outlet, waiting: t("export.making") }, () =>
        save(days, signal),
      ),
    ),
    outlet,
  );
}
