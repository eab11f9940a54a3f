// Whether the audit log is whole: as the scheduled verification found it, as checked on request, and as last sealed.

import { call } from "../lib/api.js";
import { download, h, put } from "../lib/dom.js";
import { moment, number } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { button } from "../parts/controls.js";
import { disclosing } from "../parts/disclosure.js";
import { exporting } from "../parts/export.js";
import { action, caution, later, newOutlet, nothing, notice, success } from "../parts/feedback.js";
import { holding } from "../parts/holds.js";
import { copyingInForce } from "../parts/in-force.js";
import { card, code, facts, page } from "../parts/layout.js";
import { broken } from "../parts/problems.js";

const lost = (gaps) =>
  caution(t("audit.gaps"), gaps.map((gap) => h("p", {}, t("audit.gap", gap), " · ", moment(gap.time))));

function chain({ ok, complete, records, unsealed, problems, gaps }) {
  const intact = notice({ tone: "good", symbol: "shield", title: t("audit.intact") }, h("p", {}, t("audit.intactMeans")));
  return [
    ok ? complete && intact : broken(problems),
    !complete && caution(t("audit.partial"), h("p", {}, t("audit.partialMeans"))),
    gaps.length > 0 && lost(gaps),
    facts([
      [t("audit.records"), number(records)],
      [t("audit.unsealed"), complete && number(unsealed)],
      [t("audit.checkedAt"), moment(new Date().toISOString())],
    ]),
  ];
}

async function lastSeal(read) {
  try {
    const [{ manifest, checkpoint }, { public_key }] = await Promise.all([read("checkpoint"), read("public-key")]);
    const seal = JSON.parse(manifest);
    const saveKey = button(t("seal.saveKey"), () => download("konkyo.pub", new Blob([`${public_key}\n`])), "download");
    return facts([
      [t("seal.time"), moment(seal.time)],
      [t("seal.which"), number(seal.number)],
      [t("seal.key"), h("div", { class: "stack" }, code(public_key), h("p", {}, saveKey))],
      [t("seal.checkpoint"), h("pre", { tabindex: 0 }, checkpoint.trim())],
    ]);
  } catch (error) {
    if (error.message.includes("has no checkpoint")) return nothing(t("seal.none"));
    throw error;
  }
}

function scheduled({ ok, last_run, problems, stale, unsealed_seconds, full_pass }) {
  if (!last_run) return problems.length > 0 ? broken(problems) : nothing(t("watch.never"));
  const minutes = number(Math.floor(unsealed_seconds / 60));
  return [
    ok && success(t("watch.ok")),
    problems.length > 0 && broken(problems),
    stale && caution(t("watch.stale"), h("p", {}, t("watch.staleMeans", { minutes }))),
    facts([
      [t("watch.lastRun"), moment(last_run)],
      [t("watch.fullPass"), full_pass ? moment(full_pass) : t("watch.noFullPass")],
    ]),
  ];
}

export function audit({ signal, redraw }) {
  const read = (name) => call(`audit/${name}`, {}, { signal });
  const status = () => later(read("status").then(scheduled));
  const [outlet, watched] = [newOutlet(), h("div", {}, status())];
  const look = { label: t("audit.verify"), symbol: "shield", outlet, waiting: t("audit.verifying") };
  const verify = action(look, async () => {
    const found = await read("verify");
    put(watched, status());
    return chain(found);
  });
  return page(
    { title: t("nav.audit"), lead: t("audit.lead") },
    card({ title: t("watch.title") }, watched),
    card({ title: t("audit.chain"), lead: t("audit.chainLead") }, h("p", {}, verify), outlet),
    exporting(signal),
    disclosing(signal),
    copyingInForce(signal),
    holding({ signal, redraw }),
    card({ title: t("seal.title"), lead: t("seal.lead") }, later(lastSeal(read))),
  );
}
