// Finds out who is here, then draws the view that the address names.

import { h } from "./lib/dom.js";
import { language, t } from "./lib/i18n.js";
import { preferences } from "./lib/preferences.js";
import { href, match } from "./lib/router.js";
import { identify, may, session } from "./lib/session.js";
import { busy, failure, success } from "./parts/feedback.js";
import { page } from "./parts/layout.js";
import { gate, shell } from "./parts/shell.js";
import { views } from "./views/index.js";
import { linkSlack, signIn } from "./views/sign-in.js";

let visit = new AbortController();

async function draw({ moveFocus = true, news } = {}) {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  document.documentElement.lang = language();
  document.documentElement.dataset.theme = preferences.get("theme") ?? "system";

  const open = views.filter((view) => may(view.roles));
  const found = match(views, location.hash);
  if (session.caller && found.home) return location.replace(href((open[0] ?? views[0]).path));

  const main = h("main", { tabindex: -1 }, busy(t("loading")));
  const linking = match([{ path: "slack" }], location.hash).query;
  const inside = session.caller && !linking;
  document.body.replaceChildren(inside ? shell(main, open, found.view) : gate(main));
  const content = await (inside ? render(found, signal) : linking ? linkSlack(linking) : signIn());
  if (signal.aborted) return;
  main.replaceChildren(content);
  if (news) main.querySelector(".page-head").after(h("div", { class: "news", role: "status" }, success(news)));
  const heading = main.querySelector("h1");
  document.title = `${heading.textContent} · Konkyo`;
  if (moveFocus) {
    scrollTo(0, 0);
    (main.querySelector("[data-focus]") ?? heading).focus({ preventScroll: true });
  }
}

async function render({ view, params, query }, signal) {
  if (!view) return page({ title: t("missing.title"), lead: t("missing.lead") });
  if (!may(view.roles)) return page({ title: t("forbidden.title"), lead: t("forbidden.lead") });
  // After a change: the view as it now stands, under a word on what was done.
  const redraw = (done) => signal.aborted || draw({ news: done });
  try {
    return await view.render({ params, query, signal, redraw });
  } catch (error) {
    return page({ title: t(`nav.${view.section}`) }, failure(error, draw));
  }
}

await identify();
addEventListener("hashchange", () => draw());
session.addEventListener("change", () => draw());
// A file dropped beside its target would replace the page.
for (const type of ["dragover", "drop"])
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
preferences.addEventListener("change", ({ detail: name }) => {
  draw({ moveFocus: false });
  document.getElementById(name).focus();
});
draw();
