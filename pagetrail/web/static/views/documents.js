import { get, poll, post } from "../api.js";
import { fill, h, words } from "../dom.js";
import { count, number, time } from "../format.js";
import { pageHead, table } from "../parts/controls.js";
import { actions, isFinished, notes, progress, stateBadge, tokens } from "../parts/progress.js";
import { action, empty, loading, notice, toast } from "../parts/states.js";
import { uploader } from "../parts/uploads.js";
import { link, remember } from "../route.js";

const PAGE = 50;
const COLUMNS = ["Document", "State", "Flow", "#Pages", "#Chunks", "#Facts", "#Tokens", "Added", ""];

function row(status, session, changed) {
  const figure = (value) => h("td.number", value ? number(value) : h("span.faint", "–"));
  return h(
    "tr",
    h(
      "td.main",
      words("a.name", { href: link("document", { id: status.doc_id }) }, status.title),
      words("p.muted", { title: status.doc_id }, status.doc_name === status.title ? status.doc_id : status.doc_name),
      progress(status),
      notes(status),
    ),
    h("td", stateBadge(status)),
    h("td.muted.whole", status.flow),
    [status.pages, status.chunks, status.facts, tokens(status)].map(figure),
    h("td.muted.whole", time(status.created_at)),
    h("td.actions", actions(status, session, changed)),
  );
}

export default async function documents(root, { params, session, signal }) {
  const wanted = { q: params.q, state: params.state, after: params.after };
  const [lead, chips, trouble, body, pager] = [
    h("span", "\u00a0"),
    h("div.chips"),
    h("div"),
    h("tbody"),
    h("div.buttons.paging"),
  ];
  const [listing, frame, earlier] = [h("div", loading()), table(COLUMNS, body), []];
  let [rows, turn, summary, summing] = [new Map(), 0, null, false];

  const report = (error) => signal.aborted || fill(trouble, notice("bad", error.message));
  const refresh = () => look().catch(report);
  function change(changes) {
    if (!("after" in changes)) earlier.length = 0;
    remember(Object.assign(wanted, { after: null }, changes));
    drawChips();
    refresh();
  }

  function drawChips() {
    const chip = (state, total) =>
      h(
        "button.chip",
        { "aria-pressed": `${(wanted.state ?? null) === state}`, onclick: () => change({ state }) },
        state ?? "all",
        total != null && h("b", number(total)),
      );
    const focused = [...chips.children].indexOf(document.activeElement);
    const states = ["queued", "processing", "done", "partial", "failed"];
    fill(
      chips,
      chip(null, summary?.documents),
      states.map((state) => chip(state, summary?.states[state])),
    );
    chips.children[focused]?.focus();
  }

  /** This reads the whole collection, so it rests ten times as long as it took. */
  async function summarise() {
    if (summing) return;
    const began = performance.now();
    summing = true;
    summary = await get("/summary", {}, signal).catch(() => summary);
    setTimeout(() => (summing = false), 10 * (performance.now() - began));
    if (!summary) return;
    const totals = ["document", "page", "chunk", "fact", "token"].filter((noun, at) => !at || summary[`${noun}s`]);
    fill(lead, totals.map((noun) => count(summary[`${noun}s`], noun)).join(" · "));
    retryAll.hidden = !(summary.states.failed || summary.states.partial);
    drawChips();
  }

  /** A row that has not changed keeps its element, and so the focus. */
  function drawRows(found) {
    const keys = found.map((status) => JSON.stringify(status));
    rows = new Map(keys.map((key, at) => [key, rows.get(key) ?? row(found[at], session, refresh)]));
    const kept = new Set(rows.values());
    for (const old of [...body.children]) if (!kept.has(old)) old.remove();
    [...kept].forEach((each, at) => body.children[at] === each || body.insertBefore(each, body.children[at]));
  }

  function drawPager(next) {
    const key = JSON.stringify([wanted, next]);
    if (pager.dataset.key === key) return;
    const forward = () => change({ after: (earlier.push(wanted.after), next) });
    const back = h(
      "button",
      { disabled: !wanted.after, onclick: () => change({ after: earlier.pop() }) },
      "‹ Previous",
    );
    const focused = [...pager.children].indexOf(document.activeElement);
    fill(pager, (wanted.after || next) && [back, h("button", { disabled: !next, onclick: forward }, "Next ›")]);
    pager.children[focused]?.focus();
    pager.dataset.key = key;
  }

  async function look() {
    const [mine, began] = [++turn, performance.now()];
    const found = await get("/documents", { ...wanted, limit: PAGE }, signal);
    if (mine !== turn) return 1000;
    summarise();
    fill(trouble);
    drawRows(found.documents);
    drawPager(found.next);
    if (found.documents.length) frame.isConnected || fill(listing, frame);
    else if (wanted.q || wanted.state || wanted.after)
      fill(listing, empty("No document matches", "Change or clear the filter."));
    else fill(listing, empty("No documents yet", "Drop files above, or run ", h("code", "pagetrail ingest PATH")));
    return Math.max(found.documents.every(isFinished) ? 4000 : 1000, 5 * (performance.now() - began));
  }

  async function retryFailed() {
    toast(`Retried ${count((await post("/retry")).retried.length, "document")}`);
    await look();
  }

  let typing;
  const filter = h("input", {
    type: "search",
    value: wanted.q,
    maxlength: 400,
    placeholder: "Filter by name or id",
    "aria-label": "Filter by name or id",
  });
  filter.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => signal.aborted || change({ q: filter.value }), 250);
  });
  const retryAll = h("button", { hidden: true, onclick: action(retryFailed) }, "Retry failed");
  const uploading = await uploader(root, session);
  if (signal.aborted) return;
  drawChips();
  fill(
    root,
    h(
      "div.page",
      pageHead("Documents", lead, retryAll),
      uploading,
      h("div.filters", chips, filter),
      trouble,
      listing,
      pager,
    ),
  );
  addEventListener("uploaded", refresh, { signal });
  poll(signal, look, report);
}
