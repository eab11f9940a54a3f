// The clause that a rule carries out, and the rules that are near it.

import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { href } from "../../lib/router.js";
import { may } from "../../lib/session.js";
import { compared } from "../diff.js";
import { action, caution, newOutlet } from "../feedback.js";
import { passage } from "../knowledge/passages.js";
import { card, facts, prose } from "../layout.js";

const links = (ids) => ids.length > 0 && ids.map((id, at) => [at > 0 && ", ", h("a", { href: href("rules/{id}", { id }) }, id)]);

const text = (passages) => passages.map(({ content }) => content).join("\n");

export async function clause({ id, source }, { signal, redraw }) {
  const found = await call("rules/clause", { rule_id: id }, { signal });
  const { file, nearly, passages, earlier, unconfirmed_from: day, same_clause, same_facts } = found;
  const near = [
    [t("clause.same"), links(same_clause)],
    ...Object.entries(same_facts).map(([fact, ids]) => [t("clause.reads", { fact }), links(ids)]),
  ];
  if (!source && near.length < 2) return null;
  const outlet = newOutlet();
  const cited = source && `${source.document} ${source.clause}`.trim();
  const confirm = action({ label: t("clause.confirm"), outlet, waiting: t("saving") }, async () => {
    await call("rules/confirm", {}, { body: { rule_ids: [id] } });
    redraw(t("clause.confirmed"));
  });
  return card(
    { title: t("clause.title") },
    day && caution(t("clause.changed", { source: cited, day }), may(["edit"]) && h("p", {}, confirm)),
    earlier.length > 0 && compared(text(earlier), text(passages)),
    nearly && caution(t("clause.nearly", { source: cited, name: nearly })),
    source && !nearly && !passages.length && prose("p", t("clause.unknown", { source: cited }), "muted"),
    passages.length > 0 && [prose("p", file, "muted small"), h("ol", { class: "source" }, passages.map((each) => passage(each)))],
    facts(near),
    outlet,
  );
}
