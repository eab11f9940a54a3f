// Files on their way in and out.

import { ApiError } from "./http.js";
import { t } from "./i18n.js";

export const base64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(new ApiError(422, t("load.unreadable")));
    reader.readAsDataURL(blob.slice());
  });

/** What systems and editors leave in a folder. */
const LITTER = /^(\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$)/i;

const promised = (start) => new Promise(start).catch(() => Promise.reject(new ApiError(422, t("load.unreadable"))));

/** Named by their paths within the folder that was dropped, as `konkyo knowledge add` names them. */
async function filesUnder(entry, path = "") {
  if (entry.isFile) {
    const file = await promised((resolve, reject) => entry.file(resolve, reject));
    return [Object.assign(new File([file], path), { origin: entry.fullPath.slice(1) })];
  }
  const [reader, inside] = [entry.createReader(), []];
  for (let some; (some = await promised((resolve, reject) => reader.readEntries(resolve, reject))).length; ) inside.push(...some);
  const wanted = inside.filter(({ name }) => !LITTER.test(name));
  return (await Promise.all(wanted.map((each) => filesUnder(each, path ? `${path}/${each.name}` : each.name)))).flat();
}

/** The files of a drop, with those in its folders. Call it before the event ends. */
export async function dropped({ items }) {
  const files = [...items].filter(({ kind }) => kind === "file");
  const read = (item) => (item.webkitGetAsEntry()?.isDirectory ? filesUnder(item.webkitGetAsEntry()) : item.getAsFile());
  return (await Promise.all(files.map(read))).flat();
}

/** It tells a file that is chosen again from its namesake in another folder. */
export const origin = (file) => file.origin ?? file.name;

/** As the API takes them. */
export const encoded = (files) => Promise.all(files.map(async (file) => ({ name: file.name, data: await base64(file) })));

/** No cell can start a formula, and the byte order mark lets Excel read Japanese. */
export function sheet(rows) {
  const inert = (text) => (/^[\t\r]|^\s*[-=+@]/.test(text.normalize("NFKC")) ? `'${text}` : text);
  const cell = (value) => `"${inert(String(value ?? "")).replaceAll('"', '""')}"`;
  return new Blob(["\ufeff", ...rows.map((row) => `${row.map(cell).join(",")}\r\n`)], { type: "text/csv" });
}
