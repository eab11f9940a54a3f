// Waiting, failing, and having nothing to show.

import { h, put } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { ApiError } from "../lib/http.js";
import { t } from "../lib/i18n.js";
import { inUsersWords } from "../lib/messages.js";
import { traceHref } from "../lib/router.js";
import { icon } from "./icons.js";
import { prose } from "./layout.js";

export const busy = (text) => h("p", { class: "busy", role: "status" }, text);

export const nothing = (text) => h("p", { class: "nothing" }, text);

/** `tone` is good, caution, bad or neutral. */
export function notice({ tone, symbol, title, role }, ...content) {
  return h("div", { class: `notice ${tone}`, role }, icon(symbol), h("div", {}, h("strong", {}, title), content));
}

export const success = (title, ...content) => notice({ tone: "good", symbol: "tick", title }, content);

export const caution = (title, ...content) => notice({ tone: "caution", symbol: "warning", title }, content);

export function failure(error, retry) {
  const known = error instanceof ApiError;
  if (!known && error.name !== "AbortError") reportError(error);
  if (error.status === 428) return notice({ tone: "caution", symbol: "warning", title: error.summary, role: "status" });
  const erased = error.status === 410;
  const traced = error.traceId && location.hash !== traceHref(error.traceId);
  return notice(
    {
      tone: erased ? "neutral" : "bad",
      symbol: erased ? "void" : error.altered ? "breach" : "cross",
      title: known ? error.summary : t("error.console"),
      role: "alert",
    },
    error.altered && h("p", {}, t("audit.brokenMeans")),
    error.message ? prose("p", inUsersWords(error.message)) : null,
    traced && h("p", {}, h("a", { href: traceHref(error.traceId) }, t("trace.open"))),
    retry && error.passing && h("p", {}, h("button", { type: "button", onclick: () => retry() }, t("retry"))),
  );
}

/** A place that a screen reader watches. */
export const newOutlet = (...content) => h("div", { class: "stack", "aria-live": "polite" }, content);

/** A place for content that is on its way. */
export function later(content, waiting = t("loading")) {
  const outlet = newOutlet(busy(waiting));
  content.catch((error) => failure(error)).then((arrived) => put(outlet, arrived));
  return outlet;
}

/** Shows in `outlet` the wait, then the result of `work` or its error. `work` gets a function to tell its progress. */
export async function showing(outlet, waiting, work) {
  // Word of the last change must not be taken for word of this one.
  document.querySelector(".news")?.remove();
  const wait = busy(waiting);
  const progress = ({ done, total }) =>
    put(
      wait,
      waiting,
      total > 1 && [
        h("progress", { value: done, max: total, "aria-hidden": "true" }),
        `${number(done)} / ${number(total)}`,
      ],
    );
  put(outlet, wait);
  try {
    const result = await work(progress);
    // A later task may have taken the outlet over.
    if (wait.parentNode) put(outlet, result);
  } catch (error) {
    if (wait.parentNode) put(outlet, failure(error));
  }
}

/**
 * Returns a function that runs `work` as `showing` does, once at a time.
 * The button is only marked as disabled, since really disabling it would drop the keyboard's focus.
 */
export function task({ button, outlet, waiting }, work) {
  return async () => {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    await showing(outlet, waiting, work);
    button.ariaDisabled = null;
  };
}

/** A button that runs a task. */
export function action({ label, symbol, primary, outlet, waiting }, work) {
  const button = h("button", { type: "button", class: primary && "primary" }, symbol && icon(symbol), label);
  button.addEventListener("click", task({ button, outlet, waiting }, work));
  return button;
}

/** A button that says what would follow, and runs its task only on a second one. `also(outlet)` may add a third. */
export function confirmation({ label, consequence, outlet, also }, work) {
  const ask = () => {
    const result = newOutlet();
    const dismiss = () => {
      put(outlet);
      opener.focus();
    };
    const cancel = h("button", { type: "button", onclick: dismiss }, t("cancel"));
    const goAhead = action(
      { label: t("confirm", { action: label }), primary: true, outlet: result, waiting: t("saving") },
      work,
    );
    put(outlet, caution(consequence, h("div", { class: "row" }, goAhead, also?.(result), cancel)), result);
    cancel.focus();
  };
  const opener = h("button", { type: "button", onclick: ask }, label);
  return opener;
}
