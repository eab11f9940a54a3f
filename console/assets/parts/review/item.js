// The frame of one thing that waits, and the ways of being done with it.

import { call } from "../../lib/api.js";
import { h, put } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { traceHref } from "../../lib/router.js";
import { action, newOutlet, success } from "../feedback.js";

export const traceLink = (id) => h("a", { href: traceHref(id) }, t("trace.open"));

export const close = (ids) => call("review/close", {}, { body: { trace_ids: ids } });

/** `controls(item)` makes its buttons and forms. What they work on is given to them as `item`. */
export function waiting(heading, content, controls) {
  const outlet = Object.assign(newOutlet(), { tabIndex: -1 });
  const holder = h("div", { class: "stack" });
  const item = {
    outlet,
    /** Takes the controls away, and gives the notice that stands in their place. */
    done(title, ...more) {
      put(holder);
      outlet.focus();
      return success(title, more);
    },
    button: (label, work, primary) => action({ label, primary, outlet, waiting: t("review.saving") }, work),
    /** A button that opens a form under the others. */
    opener(label, build) {
      const place = h("div", {});
      const onclick = () => {
        if (!place.parentNode) holder.append(put(place, build()));
        place.querySelector("textarea").focus();
      };
      return h("button", { type: "button", class: "primary", onclick }, label);
    },
  };
  put(holder, h("div", { class: "row" }, controls(item)));
  return h("li", { class: "card stack waiting" }, heading, content, holder, outlet);
}
