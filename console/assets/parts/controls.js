// Form controls.

import { h, put } from "../lib/dom.js";
import { dropped } from "../lib/files.js";
import { t } from "../lib/i18n.js";
import { href } from "../lib/router.js";
import { icon } from "./icons.js";
import { form } from "./layout.js";

export const input = (attributes) => h("input", { type: "text", autocomplete: "off", ...attributes });

export const dayInput = (attributes) => h("input", { type: "date", max: "9998-12-31", ...attributes });

/** Options are [value, label]. */
export const select = (options, current, attributes = {}) =>
  h(
    "select",
    attributes,
    options.map(([value, label]) => h("option", { value, selected: value === current }, label)),
  );

/** The control shows `owner[name]`, and keeps it up to date. */
export function bound(owner, name, control) {
  control.value = owner[name] ?? "";
  control.addEventListener("input", () => (owner[name] = control.value));
  return control;
}

export const button = (label, onclick, symbol) =>
  h("button", { type: "button", onclick }, symbol && icon(symbol), label);

export const link = (label, address, symbol) =>
  h("a", { class: "button", href: address }, symbol && icon(symbol), label);

/** A search whose named controls become the query of `path`, so that Back and bookmarks work. */
export function filters(path, fields, label = t("filter")) {
  const apply = () =>
    (location.hash = href(path, Object.fromEntries([...new FormData(box)].map(([name, text]) => [name, text.trim()]))));
  const box = form({ class: "filters", role: "search" }, apply, fields, h("button", {}, label));
  return box;
}

/** Links to the first page and the next, with the cursor in the query under `name`. */
export function pager(path, query, name, next, [first, onward] = [t("page.first"), t("page.next")]) {
  const turn = (label, cursor) => link(label, href(path, { ...query, [name]: cursor }));
  const links = [query[name] && turn(first), next && turn(onward, next)].filter(Boolean);
  return links.length > 0 && h("nav", { class: "row", "aria-label": t("pages") }, links);
}

/** A button that takes files, in an area on which they and folders can be dropped. */
export function dropZone({ label, hint }, take) {
  const onchange = () => {
    take([...picker.files]);
    picker.value = "";
  };
  const picker = h("input", { type: "file", multiple: true, class: "unseen", onchange });
  const over = (event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer.files.length) dropped(event.dataTransfer).then(arrive, complain);
  };
  const note = h("span", { class: "muted small", "aria-live": "polite" }, hint);
  const complain = ({ message }) => put(note, h("strong", {}, message));
  const arrive = (files) => {
    if (!files.length) return complain({ message: t("drop.empty") });
    put(note, hint);
    take(files);
  };
  const zone = h("label", { class: "drop", ondragover: over, ondragleave: over, ondrop: over });
  return put(zone, picker, icon("upload"), h("strong", {}, label), note);
}

export const tick = (label, attributes) =>
  h("label", { class: "check" }, h("input", { type: "checkbox", ...attributes }), label);
