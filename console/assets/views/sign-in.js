import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { goToProvider, hasProvider, session, signInWith } from "../lib/session.js";
import { action, failure, newOutlet, success, task } from "../parts/feedback.js";
import { field, form, page } from "../parts/layout.js";

const problem = () => session.problem && failure(session.problem, () => location.reload());

function withProvider(label, ticket) {
  const outlet = newOutlet(problem());
  const button = action({ label, primary: true, outlet, waiting: t("loading") }, () => goToProvider(ticket));
  button.dataset.focus = "";
  return h("div", { class: "card stack" }, button, outlet);
}

function withKey(alone) {
  const input = h("input", { type: "password", required: true, autocomplete: "off", "data-focus": alone });
  const button = h("button", { class: alone && "primary" }, t(alone ? "signIn.submit" : "signIn.withKey"));
  const outlet = h("div", {}, alone && problem());
  const submit = task({ button, outlet, waiting: t("signIn.checking") }, () => signInWith(input.value.trim()));
  return form({ class: "card stack" }, submit, field(t("signIn.key"), input, t("signIn.kept")), outlet, button);
}

export async function signIn() {
  const provider = await hasProvider();
  return page(
    { title: t("signIn.title"), lead: t("signIn.lead") },
    provider && withProvider(t("signIn.provider")),
    withKey(!provider),
    h("p", { class: "muted small" }, t("signIn.where"), " ", h("code", {}, "konkyo keys create NAME --role ROLE")),
  );
}

/** Where the Slack app's button leads. It needs no session. */
export function linkSlack({ ticket }) {
  const head = { title: t("slack.title"), lead: t("slack.lead") };
  return page(head, session.linked ? success(t("slack.linked")) : withProvider(t("signIn.provider"), ticket));
}
