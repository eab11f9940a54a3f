import { h } from "./dom.js";
import { language } from "./i18n.js";

/** Making a formatter takes far longer than using one, and a page of charts has a thousand figures. */
const formatters = new Map();

export function number(value, options) {
  const key = JSON.stringify([language(), options]);
  if (!formatters.has(key)) formatters.set(key, new Intl.NumberFormat(language(), options));
  return formatters.get(key).format(value);
}

/** Rounded down, so that a confidence never reads higher than it is. */
export const percent = (share) => `${Math.floor(share * 100 + 1e-9)}%`;

export function duration(ms) {
  if (ms < 0.1) return "< 0.1 ms";
  if (ms < 1000) return `${number(ms, { maximumFractionDigits: ms < 10 ? 1 : 0 })} ms`;
  return `${number(ms / 1000, { maximumFractionDigits: 2 })} s`;
}

const MOMENT = {
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
  timeZoneName: "short",
};

/** In the reader's time zone, which it names. */
export const moment = (iso) => h("time", { datetime: iso, title: iso }, new Date(iso).toLocaleString(language(), MOMENT));

/** In the reader's time zone, as a spreadsheet reads it: Swedish is written YYYY-MM-DD hh:mm:ss. */
export const clockTime = (iso) => new Date(iso).toLocaleString("sv");
