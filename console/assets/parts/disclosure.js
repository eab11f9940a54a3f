// The signed export of one person's records.

import { call } from "../lib/api.js";
import { download, h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { input } from "./controls.js";
import { newOutlet, notice, task } from "./feedback.js";
import { card, code, field, form } from "./layout.js";

const NAME = "person.jsonl";

async function save(person, signal) {
  const lines = [];
  let [before, count] = [undefined, 0];
  do {
    const page = await call("audit/export/person", {}, { body: { ...person, before }, signal });
    lines.push(`${JSON.stringify(page)}\n`);
    [before, count] = [page.next, count + page.records.length];
  } while (before);
  download(NAME, new Blob(lines));
  return notice(
    { tone: "neutral", symbol: "download", title: t("person.saved", { count: number(count) }) },
    h("p", {}, t("receipt.check")),
    code(`konkyo audit check ${NAME} --public-key konkyo.pub --csv person.csv`),
  );
}

export function disclosing(signal) {
  const [caller, id] = [input({ required: true }), input()];
  const [button, outlet] = [h("button", {}, t("person.download")), newOutlet()];
  const submit = task({ button, outlet, waiting: t("export.making") }, () =>
    save({ caller: caller.value.trim(), on_behalf_of: id.value.trim() || undefined }, signal),
  );
  return card(
    { title: t("person.title"), lead: t("person.lead") },
    form({ class: "row" }, submit, field(t("person.caller"), caller), field(t("person.id"), id), button),
    outlet,
  );
}
