// Adding files: choose them, read what would change, then publish.

import { upload } from "../../lib/api.js";
import { h, put } from "../../lib/dom.js";
import { encoded, origin } from "../../lib/files.js";
import { number } from "../../lib/format.js";
import { ApiError } from "../../lib/http.js";
import { t } from "../../lib/i18n.js";
import { inUsersWords } from "../../lib/messages.js";
import { drop, kept } from "../../lib/unsaved.js";
import { bound, button, dayInput, dropZone, input, tick } from "../controls.js";
import { action, caution, newOutlet, notice, showing } from "../feedback.js";
import { groupsIn } from "../groups.js";
import { impactButton } from "../impact.js";
import { card, disclosure, field, gradually, prose } from "../layout.js";
import { timeline } from "../timeline.js";
import { touched } from "./touched.js";
import { difference, fileStatus, passage } from "./passages.js";
import { leftOut, unreadable } from "./report.js";

const MAX_MIB = 191;
/** Notes on what the timeline and the offers above them show. */
const TOLD_OTHERWISE = /: (earlier text is kept|other text takes effect|its text is mostly that of)/;
const GROUPS = ["audience", "applies_to", "owners"];

/** A file that replaces its namesake in a folder stays in that folder. */
const revising = (file, old) => (old?.split("/").at(-1) === file.name ? { ...file, name: old } : { ...file, replaces: old });

function changed({ name, passages, differences, more, timeline: periods }, isNew, open, today) {
  const title = [
    prose("strong", name),
    fileStatus(isNew ? "added" : "replaced"),
    h("span", { class: "muted small" }, t("knowledge.passages", { count: number(passages) })),
  ];
  const content = () =>
    h(
      "div",
      { class: "stack" },
      timeline(periods, today),
      gradually(differences, isNew ? ({ after }) => passage(after) : difference),
      more && h("p", { class: "muted small" }, t("load.more")),
    );
  return h("li", {}, disclosure(title, content, { open }));
}

/** Gives the card, and a function that takes a file as the next revision of a loaded one. */
export function loading({ signal, redraw }, named) {
  // The chosen files outlast a look at a trace that they would change.
  const chosen = kept("load", { files: [], replaces: new Map() }, ({ files }) => files.length > 0);
  const [outlet, listed] = [newOutlet(), h("div")];
  const forget = () => drop("load");

  function preview(body, found) {
    if (found.skipped?.length) return unreadable(found, (names) => remove((file) => names.includes(file.name)));
    const reported = new Set(found.files.flatMap((file) => file.notes));
    if (![found.added, found.replaced, found.retired].flat().length)
      return notice({ tone: "neutral", symbol: "tick", title: t("load.same") });
    const result = newOutlet();
    const publish = action(
      { label: t("load.publish"), primary: true, outlet: result, waiting: t("load.publishing") },
      async (progress) => {
        await upload("add_knowledge", "knowledge", { body: { ...body, based_on: found.based_on }, progress });
        forget();
        const isLater = found.files.length > 0 && !found.retired.length && !found.files.some((file) => file.changes_today);
        redraw(isLater ? t("load.publishedLater") : t("load.published"));
      },
    );
    const discard = () => {
      forget();
      redraw();
    };
    return [
      h("h3", {}, t("load.preview")),
      Object.entries(found.similar ?? {}).map(([name, old]) =>
        caution(t("load.similar", { name, old }), h("p", {}, button(t("load.replaceIt", { old }), () => replaceWith(name, old)))),
      ),
      Object.entries(found.renamed ?? {}).map(([name, old]) => prose("p", t("load.renames", { name, old }))),
      found.files.map(({ name, starts: day }) =>
        day && caution(
          t("load.starts", { name, day }),
          found.files.length > 1 ? h("p", {}, t("load.startsAlone")) : h("p", {}, button(t("load.startThen", { day }), () => startOn(day))),
        ),
      ),
      touched(found, named),
      found.notes.filter((note) => !reported.has(note) && !TOLD_OTHERWISE.test(note)).map((note) => caution(inUsersWords(note))),
      found.files.map(leftOut),
      h(
        "ol",
        { class: "items" },
        found.files.map((file) => changed(file, found.added.includes(file.name), found.files.length === 1, found.today)),
        found.retired.map((name) =>
          h("li", {}, h("p", { class: "row" }, prose("strong", name), fileStatus("retired"))),
        ),
      ),
      h(
        "div",
        { class: "row" },
        publish,
        impactButton(() => ({ knowledge: body }), result, signal, chosen),
        button(t("discard"), discard),
      ),
      result,
    ];
  }

  const listing = () => {
    const one = (file) =>
      h("li", {}, h("div", { class: "joined" }, prose("span", file.name), button(t("load.remove"), () => remove((each) => each === file))));
    return disclosure(t("load.chosen", { count: number(chosen.files.length) }), () => h("div", {}, gradually(chosen.files, one)));
  };
  const read = () => {
    const { files, from, until, correction, replaces } = chosen;
    put(listed, files.length > 0 && listing());
    if (!files.length) return put(outlet);
    showing(outlet, t("load.reading"), async (progress) => {
      if (files.reduce((sum, file) => sum + file.size, 0) > MAX_MIB * 2 ** 20)
        throw new ApiError(413, t("load.large", { size: MAX_MIB }));
      const sent = (await encoded(files)).map((file) => revising(file, replaces.get(file.name)));
      const body = { files: sent, valid_from: from || undefined, valid_until: until || undefined, correction };
      for (const name of GROUPS) body[name] = groupsIn(chosen[name]);
      const trial = { body: { ...body, skip_bad: true }, signal, progress };
      return preview(body, await upload("preview_knowledge", "knowledge/preview", trial));
    });
  };
  const check = () => {
    delete chosen.impact;
    read();
  };
  const leaveOut = (isUnwanted) => {
    for (const { name } of chosen.files.filter(isUnwanted)) chosen.replaces.delete(name);
    chosen.files = chosen.files.filter((file) => !isUnwanted(file));
  };
  const remove = (isUnwanted) => {
    leaveOut(isUnwanted);
    check();
  };
  /** To those chosen before. A file that is chosen again is read anew. */
  const add = (files) => {
    const origins = new Set(files.map(origin));
    leaveOut((file) => origins.has(origin(file)));
    chosen.files = [...chosen.files, ...files];
  };
  const take = (files) => {
    add(files);
    check();
  };
  const replaceWith = (name, old) => {
    chosen.replaces.set(name, old);
    check();
  };
  const startOn = (from) => {
    chosen.from = from;
    delete chosen.impact;
    redraw();
  };
  const replace = (old, file) => {
    leaveOut(({ name }) => chosen.replaces.get(name) === old);
    add([file]);
    replaceWith(file.name, old);
    outlet.scrollIntoView({ block: "center" });
  };
  const onchange = ({ target }) => {
    chosen.correction = target.checked;
    check();
  };
  const day = (label, name) => field(label, bound(chosen, name, dayInput({ onchange: check })));
  read();
  const element = card(
    { title: t("load.title"), lead: t("load.lead") },
    dropZone({ label: t("load.drop"), hint: t("load.kinds") }, take),
    listed,
    tick(t("load.correction"), { checked: Boolean(chosen.correction), onchange }),
    h(
      "details",
      { open: Boolean(chosen.from || chosen.until) },
      h("summary", {}, t("load.dates")),
      h("div", { class: "fields" }, day(t("rule.valid_from"), "from"), day(t("rule.valid_until"), "until")),
    ),
    h(
      "details",
      { open: GROUPS.some((name) => chosen[name]) },
      h("summary", {}, t("load.groups")),
      h("p", { class: "muted small" }, t("load.groupsHint")),
      h("div", { class: "fields" }, GROUPS.map((name) => field(t(`groups.${name}`), bound(chosen, name, input({ onchange: check }))))),
    ),
    outlet,
  );
  return { element, replace };
}
