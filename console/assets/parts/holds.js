// Legal holds: those there are, placing one, and releasing one.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment, number } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { may } from "../lib/session.js";
import { dayInput, input } from "./controls.js";
import { caution, confirmation, later, newOutlet, nothing, task } from "./feedback.js";
import { card, field, form, prose, table } from "./layout.js";

function listed({ holds, purges_waiting }, redraw) {
  const outlet = newOutlet();
  const release = ({ name }) =>
    confirmation({ label: t("hold.release"), consequence: t("hold.releasing", { name }), outlet }, async (progress) => {
      await call("audit/holds/release", {}, { body: { name }, progress });
      redraw(t("hold.wasReleased", { name }));
    });
  const days = ({ first_day, last_day }) =>
    first_day || last_day ? t("days", { from: first_day ?? "", to: last_day ?? "" }) : t("hold.always");
  const state = (hold) =>
    hold.released ? [t("hold.released"), " ", moment(hold.released)] : [t("hold.inForce"), " ", may(["admin"]) && release(hold)];
  const columns = [
    { label: t("hold.name"), cell: ({ name }) => prose("span", name), class: "main" },
    { label: t("trace.caller"), cell: ({ caller }) => caller ?? t("audience.everyone") },
    { label: t("hold.days"), cell: days, class: "tight" },
    { label: t("hold.state"), cell: state, class: "tight" },
  ];
  return [
    holds.length ? table(t("hold.title"), columns, holds) : nothing(t("hold.none")),
    purges_waiting > 0 && caution(t("hold.purges", { count: number(purges_waiting) })),
    outlet,
  ];
}

function placing(redraw) {
  const controls = { name: input({ required: true, maxlength: 100 }), caller: input(), first_day: dayInput(), last_day: dayInput() };
  const [button, outlet] = [h("button", {}, t("hold.place")), newOutlet()];
  const place = task({ button, outlet, waiting: t("saving") }, async () => {
    const body = Object.fromEntries(Object.entries(controls).map(([name, { value }]) => [name, value.trim() || undefined]));
    await call("audit/holds", {}, { body });
    redraw(t("hold.wasPlaced", body));
  });
  const fields = Object.entries(controls).map(([name, control]) => field(t(`hold.${name}`), control));
  return [form({ class: "row" }, place, fields, button), outlet];
}

export const holding = ({ signal, redraw }) =>
  card(
    { title: t("hold.title"), lead: t("hold.lead") },
    later(call("audit/holds", {}, { signal }).then((found) => listed(found, redraw))),
    may(["admin"]) && placing(redraw),
  );
