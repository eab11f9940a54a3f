// Who is here. A key stays in this tab's sessionStorage; a sign-in at the provider is a cookie that no script can read.

import { ApiError, send, sendTo } from "./http.js";

const SLOT = "konkyo.key";
const ERRAND = "konkyo.errand";

export const session = Object.assign(new EventTarget(), {
  caller: null,
  /** Why nobody is signed in, if something went wrong. */
  problem: null,
  /** A Slack account has just been linked. */
  linked: false,
  /** What views keep between visits. It is emptied whenever the caller changes. */
  memory: {},
});

let names = new Map();

export const key = () => sessionStorage.getItem(SLOT);

const isPerson = (name) => name.startsWith("person:");

export const isSignedIn = () => Boolean(key()) || isPerson(session.caller.name);

export const may = (roles, caller = session.caller) => [...roles, "admin"].some((role) => caller?.roles.includes(role));

/** What to call a caller of the audit log. */
export const called = (name) => names.get(name) ?? name;

function become(caller, problem = null) {
  Object.assign(session, { caller, problem, memory: {} }).dispatchEvent(new Event("change"));
}

async function whose(key) {
  const caller = await (await send("me", { key })).json();
  const others = may(["edit", "audit"], caller) ? (await (await send("people/names", { key })).json()).names : {};
  names = new Map([...Object.entries(others), [caller.name, caller.display_name || caller.name]]);
  return caller;
}

/** With no key stored, this finds out whether there is a session, or the server needs none. */
export async function identify() {
  const problem = await backFromProvider().catch((error) => error);
  try {
    become(await whose(key()), problem);
  } catch (error) {
    if (error.status === 401) forget(problem ?? (key() && error));
    else become(null, problem ?? error);
  }
}

export async function signInWith(given) {
  // A header cannot carry other characters, and no key has them.
  if (!/^[ -~]+$/.test(given)) throw new ApiError(401);
  const caller = await whose(given);
  sessionStorage.setItem(SLOT, given);
  become(caller);
}

export const hasProvider = () =>
  sendTo("auth/options", {}).then(async (response) => (await response.json()).sign_in, () => false);

export async function goToProvider(slack_ticket) {
  const { url } = await (await sendTo("auth/start", { body: {} })).json();
  sessionStorage.setItem(ERRAND, JSON.stringify({ hash: location.hash, slack_ticket }));
  location.assign(url);
}

async function backFromProvider() {
  const { code, state } = Object.fromEntries(new URLSearchParams(location.search));
  if (!state) return;
  const { hash = "", slack_ticket } = JSON.parse(sessionStorage.getItem(ERRAND)) ?? {};
  sessionStorage.removeItem(ERRAND);
  history.replaceState(null, "", location.pathname + hash);
  if (!code) throw Object.assign(new ApiError(401), { keyless: true });
  await sendTo("auth/finish", { body: { code, state, slack_ticket } });
  session.linked = Boolean(slack_ticket);
}

export function forget(problem) {
  sessionStorage.removeItem(SLOT);
  become(null, problem);
}

/** If the server cannot be told, the session stands, and the error says so. */
export async function signOut() {
  try {
    if (!key()) await sendTo("auth/end", { body: {} });
    forget();
  } catch (error) {
    forget(error);
  }
}
