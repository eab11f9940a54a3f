// The frame of one thing that waits, and the ways of being done with it.

import { call } from "../../lib/api.js";
import { h, put } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { traceHref } from "../../lib/router.js";
import { drop, hasDraft } from "../../lib/unsaved.js";
import { action, newOutlet, success } from "../feedback.js";

export const traceLink = (id) => h("a", { href: traceHref(id) }, t("trace.open"));

export const close = (ids) => call("review/close", {}, { body: { trace_ids: ids } });

/**
 * `controls(item)` makes its buttons and forms. What they work on is given to them as `item`, which the element has too.
 * It is of the class `handled` while it is done with, and says so with a "handled" event.
 */
export function waiting(heading, content, controls) {
  const outlet = Object.assign(newOutlet(), { tabIndex: -1 });
  const [holder, forms] = [h("div", { class: "stack" }), h("div", {})];
  const drafts = [];
  const setHandled = (isHandled) => {
    holder.hidden = element.classList.toggle("handled", isHandled);
    element.dispatchEvent(new Event("handled", { bubbles: true }));
  };
  const item = {
    outlet,
    /** Takes the controls away, and gives the notice that stands in their place. */
    done(title, ...more) {
      if (element.contains(document.activeElement)) outlet.focus();
      drafts.forEach(drop);
      setHandled(true);
      return success(title, more);
    },
    /** As `done`, with a button that undoes the closures. */
    closed(closures, title, ...more) {
      const result = newOutlet();
      const undo = action({ label: t("review.undo"), outlet: result, waiting: t("review.saving") }, async () => {
        for (const { closure_id } of closures) await call("review/reopen", {}, { body: { closure_id } });
        setHandled(false);
        put(outlet).focus();
      });
      return item.done(title, more, closures.every((each) => each.closure_id) && h("p", {}, undo), result);
    },
    button: (label, work, primary) => action({ label, primary, outlet, waiting: t("review.saving") }, work),
    /** A button that opens a form under the others. The form is open already if the draft of that name has text. */
    opener(label, build, draftName) {
      const open = () => forms.hasChildNodes() || put(forms, build());
      drafts.push(draftName);
      if (hasDraft(draftName)) open();
      const onclick = () => {
        open();
        forms.querySelector("textarea").focus();
      };
      return h("button", { type: "button", class: "primary", onclick }, label);
    },
  };
  put(holder, h("div", { class: "row" }, controls(item)), forms);
  const element = h("li", { class: "card stack waiting" }, heading, content, holder, outlet);
  return Object.assign(element, { item });
}
