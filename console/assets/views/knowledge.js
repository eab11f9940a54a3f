// The documents that answers come from: adding, retiring, and their versions.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment, number } from "../lib/format.js";
import { t, term } from "../lib/i18n.js";
import { href } from "../lib/router.js";
import { called, may } from "../lib/session.js";
import { pager } from "../parts/controls.js";
import { confirmation, newOutlet, nothing, notice } from "../parts/feedback.js";
import { audienceBadges } from "../parts/groups.js";
import { loading } from "../parts/knowledge/loading.js";
import { card, gradually, page, prose, table } from "../parts/layout.js";

const VERSIONS_SHOWN = 10;

function held({ name, entries, older_reader, audiences }, version, redraw) {
  const outlet = newOutlet();
  const retire = async (progress) => {
    await call("knowledge/retire", {}, { body: { names: [name] }, progress });
    redraw(t("retired", { name }));
  };
  return h(
    "li",
    {},
    h(
      "div",
      { class: "joined" },
      h("a", { href: href("knowledge/file", { name, version }) }, prose("span", name)),
      audienceBadges(audiences),
      older_reader && h("span", { class: "badge caution" }, t("report.olderReader")),
      entries > 1 && h("span", { class: "muted small" }, t("knowledge.entries", { count: number(entries) })),
      may(["edit"]) &&
        confirmation({ label: t("retire"), consequence: t("knowledge.retiring", { name }), outlet }, retire),
    ),
    outlet,
  );
}

function versions({ versions, next }, query) {
  const line = (release, status) =>
    release[status].length > 0 && prose("p", `${term("file", status)}: ${release[status].join(", ")}`, "clamped");
  const columns = [
    {
      label: t("knowledge.version"),
      cell: (each) =>
        h("a", { href: href("knowledge/versions/{number}", { number: each.number }) }, t("knowledge.numbered", each)),
      class: "tight",
    },
    {
      label: t("knowledge.changes"),
      cell: (each) => ["added", "replaced", "retired"].map((status) => line(each, status)),
      class: "main",
    },
    { label: t("knowledge.author"), cell: (each) => called(each.author), class: "short" },
    { label: t("trace.time"), cell: (each) => moment(each.time), class: "tight muted" },
  ];
  return card(
    { title: t("history"), lead: t("knowledge.historyLead") },
    table(t("history"), columns, versions),
    pager("knowledge", query, "before", next),
  );
}

export async function knowledge(visit) {
  const { query, signal, redraw } = visit;
  const [{ files, demo, version }, history] = await Promise.all([
    call("knowledge", {}, { signal }),
    call("knowledge/versions", { before: query.before, limit: VERSIONS_SHOWN }, { signal }),
  ]);
  return page(
    { title: t("nav.knowledge"), lead: t("knowledge.lead") },
    demo && notice({ tone: "neutral", symbol: "file", title: t("demo") }),
    may(["edit"]) && loading(visit),
    card(
      { title: t("knowledge.files") },
      files.length ? gradually(files, (file) => held(file, version, redraw)) : nothing(t("knowledge.none")),
    ),
    history.versions.length > 0 && versions(history, query),
  );
}
