import { get } from "../api.js";
import { arrowKeys, fill, h, words } from "../dom.js";
import { count, place } from "../format.js";
import { focusQuery, queryBox } from "../parts/controls.js";
import { excerpt, queryWords } from "../parts/marks.js";
import { SourcePane } from "../parts/source-pane.js";
import { empty, load } from "../parts/states.js";
import { go, link } from "../route.js";

const HITS = 20;

export default async function search(root, context) {
  const { q = "", doc } = context.params;
  const k = Math.min(1000, Number(context.params.k) || HITS);
  const [wanted, results] = [queryWords(q), h("div.results")];
  const box = queryBox(q, "Search by words, meaning or clause", "Search", (q) => go("search", { q, doc }));
  const only =
    doc &&
    h("p.muted.scope", "Only in ", words("b", doc), " · ", h("a", { href: link("search", { q }) }, "Search all"));
  const list = arrowKeys(h("section.list", h("h1.unseen", "Search"), box, only, results), "input, .hit");
  const pane = new SourcePane(list, context, "Choose a hit to see its words on the page.", wanted);
  fill(root, h("div.split", list, pane.element));
  focusQuery(root);
  if (!q)
    return fill(
      results,
      empty(
        "Search the collection",
        "Try a phrase, a question or a clause, such as Article 17 or ",
        words("span", "第四条"),
        ".",
      ),
    );

  const item = (hit) =>
    pane.opens(
      h(
        "button.hit",
        h("span.top", words("strong", hit.title), words("span.where", place(hit))),
        hit.heading_path.length > 0 && words("span.trail", hit.heading_path.join(" › ")),
        words("span.excerpt", excerpt(hit.content, wanted)),
      ),
      [hit],
    );
  const find = async () => {
    const { hits } = await get("/search", { q, k, doc_id: doc }, context.signal);
    if (!hits.length) {
      return empty(
        "Nothing found",
        "Try other words, or ",
        h("a", { href: link("documents") }, "add documents"),
        " to this collection.",
      );
    }
    const more =
      hits.length === k && h("a.button.more", { href: link("search", { q, doc, k: k + HITS }) }, "Show more");
    return [
      h("p.muted.tally", { role: "status" }, `${count(hits.length, "passage")}, best first`),
      hits.map(item),
      more,
    ];
  };
  await load(results, find, "Searching");
  pane.openFirst(".hit");
}
