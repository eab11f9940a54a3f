// The holder of a key's name: their terms, a new key for them, or none any more.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ApiError } from "../lib/http.js";
import { t } from "../lib/i18n.js";
import { href } from "../lib/router.js";
import { dayInput, input } from "../parts/controls.js";
import { confirmation, newOutlet } from "../parts/feedback.js";
import { card, field, page } from "../parts/layout.js";
import { isRevoked, shownOnce } from "../parts/people/keys.js";
import { termsForm, tickBox } from "../parts/people/terms.js";

export async function key({ params: { name }, redraw }) {
  const working = async () => (await call("keys")).keys.filter((each) => each.name === name && !isRevoked(each));
  const latest = (await working()).at(-1);
  if (!latest) throw new ApiError(404);
  const [delegate, delegateLabel] = tickBox(t("keys.delegate"), latest.delegate);
  const save = async (terms) => {
    await call("keys/change", {}, { body: { name, ...terms, delegate: delegate.checked } });
    redraw(t("people.saved"));
  };
  const [expires, overlap] = [dayInput({ value: latest.expires }), input({ type: "number", min: 0, max: 168, value: 0 })];
  const [rotating, revoking] = [newOutlet(), newOutlet()];
  const rotate = confirmation({ label: t("keys.rotate"), consequence: t("keys.rotateMeans"), outlet: rotating }, () => {
    const body = { name, expires: expires.value || null, overlap_hours: Number(overlap.value) };
    return call("keys/rotate", {}, { body }).then(shownOnce);
  });
  const revoke = confirmation({ label: t("keys.revoke"), consequence: t("keys.revokeMeans"), outlet: revoking }, async () => {
    for (const { key_id: id } of await working()) await call("keys/{id}/revoke", { id }, { body: {} });
    location.hash = href("people");
  });
  return page(
    { title: name, back: { href: href("people"), label: t("nav.people") } },
    card({ title: t("keys.terms") }, termsForm(latest, t("people.save"), save, delegateLabel)),
    card({ title: t("keys.rotate") }, field(t("keys.expires"), expires), field(t("keys.overlap"), overlap), h("p", {}, rotate), rotating),
    card({ title: t("keys.revoke") }, h("p", {}, revoke), revoking),
  );
}
