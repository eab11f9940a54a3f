// The file that a passage came from, and an owner's word on its scanned pages.

import { call } from "../../lib/api.js";
import { download, h } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { action, confirmation, newOutlet } from "../feedback.js";

const KEPT_MS = 600_000;

const decoded = (urlSafe) =>
  Uint8Array.from(atob(urlSafe.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));

/** Only a PDF is shown here. Anything else is saved, as a web page would run with the console's rights. */
async function open(query, page, progress) {
  const first = await call("knowledge/original", query);
  const parts = [first];
  for (let part = 1; part < first.parts; part++) {
    progress({ done: part, total: first.parts });
    parts.push(await call("knowledge/original", { ...query, part }));
  }
  const bytes = parts.map(({ data }) => decoded(data));
  if (!/\.pdf$/i.test(first.name))
    return download(first.name.split("/").at(-1), new Blob(bytes, { type: "application/octet-stream" }));
  const url = URL.createObjectURL(new Blob(bytes, { type: "application/pdf" }));
  setTimeout(() => URL.revokeObjectURL(url), KEPT_MS);
  // The link stays, as a browser may block a tab that opens long after the click.
  const link = h("a", { href: `${url}#page=${page ?? first.page ?? 1}`, target: "_blank" }, first.name);
  link.click();
  return h("p", {}, link);
}

const opener = (query, outlet, page) =>
  action({ label: t("original.open"), symbol: "file", outlet, waiting: t("loading") }, (progress) =>
    open(query, page, progress),
  );

/** `query` has the `id` of a passage or file, and the `version` that holds it. */
export function original(query) {
  const outlet = newOutlet();
  return [h("p", {}, opener(query, outlet)), outlet];
}

export function unconfirmedPage({ name, page, version }, redraw) {
  const outlet = newOutlet();
  const confirm = async (progress) => {
    await call("knowledge/confirm-pages", {}, { body: { name, pages: [page], based_on: version }, progress });
    redraw(t("original.confirmed", { page }));
  };
  return h(
    "li",
    {},
    h(
      "div",
      { class: "joined" },
      h("span", {}, t("position.page", { first: page })),
      opener({ id: name }, outlet, page),
      confirmation({ label: t("original.confirm"), consequence: t("original.confirming", { page }), outlet }, confirm),
    ),
    outlet,
  );
}
