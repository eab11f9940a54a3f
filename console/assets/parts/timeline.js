// What counts on which days. Files, owners' answers and rules all show it this way.

import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

export function days({ first_day: from, last_day: to }) {
  if (from && to) return t("days", { from, to });
  return from ? t("timeline.from", { from }) : to ? t("timeline.until", { to }) : t("timeline.always");
}

const shifted = (day, by) => new Date(Date.parse(day) + by * 86_400_000).toISOString().slice(0, 10);

/** With a period for each run of days on which nothing counts, from the first period on. */
function withGaps(periods) {
  return periods.flatMap((period, at) => {
    const [next, first_day] = [periods[at + 1], period.last_day && shifted(period.last_day, 1)];
    if (!first_day || next?.first_day === first_day) return [period];
    return [period, { first_day, last_day: next && shifted(next.first_day, -1), isGap: true }];
  });
}

/** `about(period)` gives what stands beside a period's days. */
export function timeline(periods, today, about = () => null) {
  const item = (period) => {
    const isToday = (period.first_day ?? "") <= today && today <= (period.last_day ?? "9999");
    const badge = (shown, tone, text) => shown && h("span", { class: `badge ${tone}` }, text);
    return h(
      "li",
      { class: period.isGap && "gap", "aria-current": isToday && "date" },
      h("strong", {}, days(period)),
      period.isGap ? h("span", { class: "muted" }, t("timeline.gap")) : about(period),
      badge(isToday, "good", t("timeline.today")),
      badge(period.assumed, "neutral", t("timeline.assumed")),
      badge(period.unconfirmed, "caution", t("status.unconfirmed")),
    );
  };
  const shown = periods.length ? withGaps(periods) : [{ isGap: true }];
  return h("ol", { class: "timeline", "aria-label": t("timeline.title") }, shown.map(item));
}
