// Changes that wait for a second person, and the switch that makes them wait.

import { call } from "../lib/api.js";
import { download, h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { t, term } from "../lib/i18n.js";
import { called, may, session } from "../lib/session.js";
import { button } from "../parts/controls.js";
import { action, caution, confirmation, later, newOutlet, nothing } from "../parts/feedback.js";
import { card, disclosure, json, page } from "../parts/layout.js";

function contents({ request: { files = [], ...rest }, whole }) {
  const bytes = (data) => Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
  const file = ({ name, data }) =>
    whole ? button(name, () => download(name, new Blob([bytes(data)])), "download") : h("code", {}, name);
  return [!whole && caution(t("approvals.cut")), files.length > 0 && h("div", { class: "row" }, files.map(file)), json(rest)];
}

function change({ approval_id: id, operation, author, created }, redraw) {
  const outlet = newOutlet();
  const settle = (verb) => () => call(`approvals/{id}/${verb}`, { id }, { body: {} }).then(() => redraw(t(`approvals.${verb}Done`)));
  const approve = confirmation({ label: t("approvals.approve"), consequence: t("approvals.approveMeans"), outlet }, settle("approve"));
  const reject = action({ label: t("approvals.reject"), outlet, waiting: t("saving") }, settle("reject"));
  return card(
    { title: term("change", operation), lead: [called(author.name), " · ", moment(created)] },
    disclosure(t("approvals.contents"), () => later(call("approvals/{id}", { id }).then(contents))),
    h("div", { class: "row" }, author.name !== session.caller.name && approve, reject),
    outlet,
  );
}

function policy(required, redraw) {
  const [outlet, word] = [newOutlet(), required ? "off" : "on"];
  const flip = confirmation({ label: t(`approvals.${word}`), consequence: t(`approvals.${word}Means`), outlet }, () =>
    call("approvals", {}, { body: { required: !required } }).then(() => redraw(t("people.saved"))),
  );
  return card({ title: t(required ? "approvals.required" : "approvals.notRequired") }, may([]) && h("p", {}, flip), outlet);
}

export async function approvals({ signal, redraw }) {
  const { required, waiting } = await call("approvals", {}, { signal });
  return page(
    { title: t("nav.approvals"), lead: t("approvals.lead") },
    waiting.length ? waiting.map((each) => change(each, redraw)) : nothing(t("approvals.none")),
    policy(required, redraw),
  );
}
