// What one version changed, and one file as a version holds it.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { href } from "../lib/router.js";
import { may } from "../lib/session.js";
import { filters, input } from "../parts/controls.js";
import { action, later, newOutlet, nothing } from "../parts/feedback.js";
import { fileTimeline, rollingBack } from "../parts/knowledge/days.js";
import { original, unconfirmedPage } from "../parts/knowledge/original.js";
import { difference, fileStatus, passage } from "../parts/knowledge/passages.js";
import { card, code, disclosure, facts, field, gradually, page, prose } from "../parts/layout.js";

const back = () => ({ href: href("knowledge"), label: t("nav.knowledge") });

/** The passages of a file that differ, a page at a time. */
async function differing(query, show, signal) {
  const { differences, next } = await call("knowledge/diff", query, { signal });
  const outlet = newOutlet();
  const more = action({ label: t("page.next"), outlet, waiting: t("loading") }, () =>
    differing({ ...query, start: next }, show, signal),
  );
  return [
    differences.length ? gradually(differences, show) : nothing(t("knowledge.same")),
    next && [h("p", {}, more), outlet],
  ];
}

export async function version({ params: { number }, query: { old = Math.max(0, number - 1) }, signal }) {
  const between = { old, new: number };
  const [found, now] = await Promise.all([call("knowledge/diff", between, { signal }), call("knowledge", {}, { signal })]);
  const item = ({ name, status }) => {
    const content = () => later(differing({ ...between, file: name }, difference, signal));
    return h(
      "li",
      {},
      disclosure([prose("strong", name), fileStatus(status)], content, { open: found.files.length === 1 }),
    );
  };
  const earlier = field(t("knowledge.against"), input({ type: "number", name: "old", min: 0, value: old }));
  return page(
    {
      title: t("knowledge.numbered", { number }),
      back: back(),
      actions: filters(`knowledge/versions/${number}`, earlier, t("knowledge.compare")),
    },
    h("div", { class: "card stack" }, found.files.length ? gradually(found.files, item) : nothing(t("knowledge.same"))),
    facts([[t("knowledge.id"), code(found.new)]]),
    found.new !== now.version && rollingBack(number),
  );
}

/** Today, if the file has text for it; or else the next day that it has, or the last that it had. */
function nearestDay({ periods, today }) {
  const next = periods.find(({ last_day }) => !last_day || last_day >= today);
  if (!next) return periods.at(-1).last_day;
  return next.first_day > today ? next.first_day : today;
}

/** Version 0 holds nothing, so its difference from another is all of that one. */
export async function file({ query: { name = "", version, day }, signal, redraw }) {
  const [days, now] = await Promise.all([
    call("knowledge/timeline", { file: name, version }, { signal }),
    call("knowledge", {}, { signal }),
  ]);
  const as_of = day ?? nearestDay(days);
  const content = await differing({ old: 0, new: version, file: name, as_of }, ({ after }) => passage(after), signal);
  const current = !version || version === now.version ? now.files.find((each) => each.name === name) : null;
  const pages = (may(["edit"]) && current?.unconfirmed_pages) || [];
  // Each confirmation makes a new version, which the page must follow.
  const confirmed = (message) => (version ? (location.hash = href("knowledge/file", { name })) : redraw(message));
  return page(
    { title: name, lead: t("knowledge.fileLead"), back: back() },
    current && original({ id: name }),
    pages.length > 0 &&
      card(
        { title: t("original.scanned"), lead: t("original.scannedLead") },
        gradually(pages, (number) => unconfirmedPage({ name, page: number, version: now.version }, confirmed)),
      ),
    fileTimeline(days, { name, version, isCurrent: Boolean(current) }),
    card({ title: t("timeline.shown", { day: as_of }) }, content),
  );
}
