// The documents that answers come from: adding, retiring, and their versions.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment, number } from "../lib/format.js";
import { t, term } from "../lib/i18n.js";
import { href } from "../lib/router.js";
import { called, may } from "../lib/session.js";
import { button, pager } from "../parts/controls.js";
import { action, confirmation, newOutlet, nothing, notice } from "../parts/feedback.js";
import { audienceBadges } from "../parts/groups.js";
import { answersCard } from "../parts/knowledge/answers.js";
import { loading } from "../parts/knowledge/loading.js";
import { card, gradually, page, prose, table } from "../parts/layout.js";

const VERSIONS_SHOWN = 10;

function held({ name, entries, older_reader, audiences }, version, { redraw }, replace) {
  const outlet = newOutlet();
  const picker = h("input", { type: "file", onchange: () => picker.files.length && replace(name, picker.files[0]) });
  const choose = () => {
    picker.value = "";
    picker.click();
  };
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
      replace && button(t("knowledge.replace"), choose),
      may(["edit"]) &&
        confirmation({ label: t("retire"), consequence: t("knowledge.retiring", { name }), outlet }, retire),
    ),
    outlet,
  );
}

function retiredFile(name, { redraw }) {
  const outlet = newOutlet();
  const restore = async (progress) => {
    await call("knowledge/rollback", {}, { body: { names: [name] }, progress });
    redraw(t("knowledge.restored", { name }));
  };
  const link = h("a", { href: href("knowledge/file", { name }) }, prose("span", name));
  const control = may(["edit"]) && action({ label: t("knowledge.restore"), outlet, waiting: t("saving") }, restore);
  return h("li", {}, h("div", { class: "joined" }, link, control), outlet);
}

function versions({ versions, next }, query, named) {
  const line = (release, status) =>
    release[status].length > 0 && prose("p", `${term("file", status)}: ${release[status].map(named).join(", ")}`, "clamped");
  const synced = ({ source }) => source && prose("p", `${source.uri} ${source.commit?.slice(0, 12) ?? ""}`, "muted small");
  const columns = [
    {
      label: t("knowledge.version"),
      cell: (each) =>
        h("a", { href: href("knowledge/versions/{number}", { number: each.number }) }, t("knowledge.numbered", each)),
      class: "tight",
    },
    {
      label: t("knowledge.changes"),
      cell: (each) => ["added", "replaced", "retired"].map((status) => line(each, status)).concat(synced(each)),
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
  const { query, signal } = visit;
  const [{ files: every, retired, demo, version }, history, owners] = await Promise.all([
    call("knowledge", {}, { signal }),
    call("knowledge/versions", { before: query.before, limit: VERSIONS_SHOWN }, { signal }),
    call("review/answers", { q: query.q || undefined, start: query.start }, { signal }),
  ]);
  const questions = new Map(owners.answers.map(({ file, question }) => [file, question]));
  const named = (name) => questions.get(name) ?? name;
  const files = every.filter(({ name }) => !name.startsWith("answers/answer-"));
  const adding = may(["edit"]) ? loading(visit, named) : {};
  return page(
    { title: t("nav.knowledge"), lead: t("knowledge.lead") },
    demo && every.length > 0 && notice({ tone: "neutral", symbol: "file", title: t("demo") }),
    adding.element,
    card(
      { title: t("knowledge.files") },
      files.length ? gradually(files, (file) => held(file, version, visit, adding.replace)) : nothing(t("knowledge.none")),
    ),
    files.length < every.length && answersCard(owners, query),
    retired.length > 0 &&
      card({ title: t("knowledge.retired"), lead: t("knowledge.retiredLead") }, gradually(retired, (name) => retiredFile(name, visit))),
    history.versions.length > 0 && versions(history, query, named),
  );
}
