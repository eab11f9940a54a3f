// The signed copy of what was in force on a day.

import { call } from "../lib/api.js";
import { download, h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { dayInput } from "./controls.js";
import { newOutlet, notice, task } from "./feedback.js";
import { card, code, field, form } from "./layout.js";

async function save(day, signal) {
  const pages = [];
  do pages.push(await call("audit/in-force", {}, { body: { day, place: pages.at(-1)?.next }, signal }));
  while (pages.at(-1).next);
  const name = `in-force-${day}.jsonl`;
  download(name, new Blob(pages.map((page) => `${JSON.stringify(page)}\n`)));
  return notice(
    { tone: "neutral", symbol: "download", title: t("inForce.saved", { count: number(pages.flatMap(({ items }) => items).length) }) },
    h("p", {}, t("receipt.check")),
    code(`konkyo audit check ${name} --public-key konkyo.pub`),
  );
}

export function copyingInForce(signal) {
  const [day, button, outlet] = [dayInput({ required: true }), h("button", {}, t("inForce.download")), newOutlet()];
  const submit = task({ button, outlet, waiting: t("export.making") }, () => save(day.value, signal));
  return card({ title: t("inForce.title"), lead: t("inForce.lead") }, form({ class: "row" }, submit, field(t("inForce.day"), day), button), outlet);
}
