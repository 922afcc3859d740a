// One document: its pages beside its outline, facts and rows.

import { download, get, path, pause } from "../api.js";
import { arrowKeys, choose, fill, h, words } from "../dom.js";
import { count, place } from "../format.js";
import { copyLink } from "../parts/controls.js";
import { actions, isFinished, notes, progress, stateBadge, tokens } from "../parts/progress.js";
import { action, empty, growing, load, notice, toast } from "../parts/states.js";
import { locate, openViewer } from "../parts/viewer.js";
import { go, link, redraw, remember, spanOf } from "../route.js";

function outlineItems(sections, opener) {
  let above = [];
  return sections.flatMap((section) => {
    const differs = section.heading_path.findIndex((heading, at) => heading !== above[at]);
    const fresh = differs < 0 ? [] : section.heading_path.slice(differs);
    above = section.heading_path;
    const opening = section.opening
      .replace(section.clause_id ?? "", "")
      .replace(/\s+/g, " ")
      .trim();
    const button = words(
      "button.section",
      section.clause_id && h("b", section.clause_id),
      h("span", opening),
      h("small", section.page_num),
    );
    return [
      ...fresh.map((heading, at) => words(differs + at ? "h4" : "h3", heading)),
      opener(button, { chunk: section.chunk_ids[0] }),
    ];
  });
}

function tabsOf(status, sections, opener, signal) {
  const doc_id = status.doc_id;
  const outline = async () =>
    sections.length ? outlineItems(sections, opener) : empty("No text", "This document has nothing to outline.");

  const fact = ({ subject, predicate, object, evidence: [first] }) =>
    opener(
      words(
        "button.fact",
        h("span.statement", h("b", subject), " ", h("i", predicate), " ", object),
        h("small", place(first)),
      ),
      spanOf(first),
    );
  const factPage = async (after) => {
    const found = await get("/facts", { doc_id, after }, signal);
    return { items: found.facts.map(fact), next: found.next };
  };
  const facts = () => growing(h("div"), factPage, empty("No facts", `The flow ${status.flow} found none here.`));

  const row = ({ values, evidence: [first] }) => {
    const fields = Object.entries(values).filter(([, value]) => value != null);
    const shown = fields.map(([name, value]) => h("span.pair", h("i", name), " ", `${value}`));
    return opener(words("button.fact", shown, h("small", place(first))), spanOf(first));
  };
  async function rowsOf({ name }) {
    const rowPage = async (after) => {
      const found = await get(path`/rows/${name}`, { doc_id, after }, signal);
      return { items: found.rows.map(row), next: found.next };
    };
    const listed = await growing(h("div"), rowPage, null);
    return listed && [words("h3", name), listed];
  }
  async function rows() {
    const groups = (await Promise.all((await get("/rows", {}, signal)).schemas.map(rowsOf))).filter(Boolean);
    return groups.length ? groups : empty("No rows", "Rows come from a flow with a schema, such as text-rows.");
  }
  return { outline, facts, rows };
}

function tabbed(tabs, first) {
  const panel = arrowKeys(h("div.panel"), "button");
  const bar = h("div.tabs");
  const open = (name) => {
    for (const button of bar.children) button.ariaPressed = `${button.textContent === name}`;
    load(panel, tabs[name]).then(() => panel.querySelector("[aria-current]")?.scrollIntoView({ block: "center" }));
  };
  const tab = (name) => h("button", { onclick: () => (remember({ tab: name }), open(name)) }, name);
  fill(bar, Object.keys(tabs).map(tab));
  open(Object.hasOwn(tabs, first) ? first : "outline");
  return h("aside.side", bar, panel);
}

function head(status, session) {
  const totals = [
    [status.pages, "page"],
    [status.chunks, "chunk"],
    [status.facts, "fact"],
    [tokens(status), "token"],
  ];
  const about = [status.doc_name, ...totals.filter(([total]) => total).map((each) => count(...each)), status.flow];
  const save = action(() => download(path`/objects/${status.doc_id}`));
  return [
    h(
      "div.title",
      h("div.buttons", words("h1", status.title), stateBadge(status)),
      words("p.muted", about.join(" · ")),
      progress(status),
      notes(status),
    ),
    h(
      "div.buttons",
      status.live_run_id && h("a.button.quiet", { href: link("search", { doc: status.doc_id }) }, "Search in it"),
      copyLink(),
      status.kind && h("button.quiet", { onclick: save }, "Download"),
      actions(status, session, (changed) => (changed ? redraw() : go("documents"))),
    ),
  ];
}

async function reader(body, status, params, signal) {
  const [viewer, { sections }] = await Promise.all([
    openViewer(status.doc_id, signal, (page) => signal.aborted || remember({ page })),
    get(path`/documents/${status.doc_id}/outline`, {}, signal),
  ]);
  /** With no offsets, a chunk's id stands for the whole section that starts with it. */
  async function show(span) {
    const section = span.start == null && sections.find((each) => each.chunk_ids[0] === span.chunk);
    const spans = section ? section.chunk_ids.map((chunk) => ({ chunk, run: span.run })) : [span];
    await viewer.show(await Promise.all(spans.map((each) => locate(each, [], signal))));
  }
  function opener(button, span) {
    if (span.chunk === params.chunk && (span.start == null || `${span.start}` === params.start))
      button.ariaCurrent = "true";
    button.addEventListener("click", () => {
      choose(body, button);
      remember({ start: null, end: null, run: status.live_run_id, ...span });
      show(span).catch((error) => toast(error.message, "bad"));
    });
    return button;
  }
  fill(body, tabbed(tabsOf(status, sections, opener, signal), params.tab), viewer.element);
  if (params.chunk)
    await show(params).catch((error) =>
      body.before(notice("warn", `The cited words cannot be shown. ${error.message}`)),
    );
  else if (params.page) await viewer.goTo(Number(params.page));
}

export default async function documentView(root, { params, session, signal }) {
  const look = () => get(path`/documents/${params.id}`, {}, signal);
  const [top, body] = [h("div.document-head"), h("div.document-body")];
  let status = await look();
  const live = status.live_run_id;
  document.title = `${status.title} · Pagetrail`;
  fill(root, h("div.document", fill(top, head(status, session)), body));
  if (live) await reader(body, status, params, signal);
  else if (isFinished(status)) fill(body, empty("This document could not be processed", "The reason stands above."));
  else fill(body, empty("Being processed", "Its pages appear here once it can be searched."));
  while (!isFinished(status)) {
    await pause(1000);
    status = await look();
    if (status.live_run_id !== live || (isFinished(status) && !live)) return redraw();
    fill(top, head(status, session));
  }
}
