// What surrounds a view: navigation, the caller and the preferences.

import { h } from "../lib/dom.js";
import { LANGUAGES, language, t, term } from "../lib/i18n.js";
import { preferences } from "../lib/preferences.js";
import { href } from "../lib/router.js";
import { called, isSignedIn, session, signOut } from "../lib/session.js";
import { select } from "./controls.js";
import { icon } from "./icons.js";

const THEMES = ["system", "light", "dark"];

const brand = () =>
  h("p", { class: "brand" }, h("img", { src: "assets/mark.svg", alt: "" }), "Konkyo", h("span", { lang: "ja" }, "根拠"));

const choice = (name, current, options) =>
  select(options, current, { id: name, "aria-label": t(name), onchange: ({ target }) => preferences.set(name, target.value) });

const settings = () =>
  h(
    "div",
    { class: "settings" },
    choice("language", language(), Object.entries(LANGUAGES)),
    choice("theme", preferences.get("theme"), THEMES.map((theme) => [theme, t(`theme.${theme}`)])),
  );

function caller() {
  const { name, roles } = session.caller;
  const described = isSignedIn() ? roles.toSorted().map((role) => term("role", role)).join(" · ") : t("keyless");
  return h(
    "div",
    { class: "caller" },
    h("p", {}, h("strong", {}, called(name)), h("span", {}, described)),
    isSignedIn() && h("button", { type: "button", onclick: () => signOut() }, t("signOut")),
  );
}

export function shell(main, views, current) {
  const link = ({ path, section, symbol }) =>
    h("a", { href: href(path), "aria-current": section === current?.section && "page" }, icon(symbol), t(`nav.${section}`));
  return h(
    "div",
    { class: "shell" },
    h(
      "header",
      { class: "rail" },
      // A link to an anchor would change the route.
      h("button", { type: "button", class: "skip", onclick: () => main.focus() }, t("skip")),
      brand(),
      h("nav", { "aria-label": t("nav") }, views.filter((view) => view.symbol).map(link)),
      caller(),
      settings(),
    ),
    main,
  );
}

export const gate = (main) => h("div", { class: "gate" }, h("header", {}, brand(), settings()), main);
