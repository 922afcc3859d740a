// How a document stands, and what can be done with it.

import { path, post, remove } from "../api.js";
import { h, words } from "../dom.js";
import { count, number } from "../format.js";
import { flowPicker } from "./controls.js";
import { confirmed } from "./dialogs.js";
import { action, badge, toast } from "./states.js";

const TONES = { queued: "plain", processing: "busy", done: "good", partial: "warn", failed: "bad" };
const BRANCHES = {
  decoded: "Pages",
  vectors: "Searchable",
  extracted: "Extracted",
  triples: "Facts",
  entities: "Entities",
};

export const isFinished = (status) => !["queued", "processing"].includes(status.state);
export const stateBadge = (status) => badge(TONES[status.state], status.state);
export const tokens = (status) => status.usage.prompt_tokens + status.usage.completion_tokens;

export function progress(status) {
  const bar = ([branch, done]) => {
    const total = branch === "decoded" ? status.pages : status.chunks;
    if (branch === "decoded" && !total) return null;
    const label = h("span", BRANCHES[branch] ?? branch, " ", h("b", total ? `${number(done)}/${number(total)}` : "–"));
    return h("label", label, h("progress", { value: done, max: total || 1 }));
  };
  return !isFinished(status) && h("div.progress", Object.entries(status.progress).map(bar));
}

export function notes(status) {
  const kept = status.live_run_id && status.live_run_id !== status.run_id;
  const rejected =
    status.usage.rejected && `${count(status.usage.rejected, "record")} from the model failed the checks.`;
  return [
    status.error &&
      words("p.note.bad", status.error.replace("Give it with --password.", "Upload it here to enter the password.")),
    status.warnings.map((warning) => words("p.note.warn", warning)),
    rejected ? h("p.note", rejected) : null,
    kept && h("p.note", "Readers still see the earlier version."),
  ];
}

/** The buttons for one document. `changed` is called with its new status, or with null once it is deleted. */
export function actions(status, session, changed) {
  const route = path`/documents/${status.doc_id}`;
  const button = (label, work) =>
    h("button.quiet", { onclick: action(work), "aria-label": `${label} ${status.doc_name}` }, label);

  async function reprocess() {
    const flow = await flowPicker(session, status.flow);
    const body = [
      h("label.field", "Flow", flow),
      h("p.muted", "Readers see the present version until the new one is done."),
    ];
    if (!(await confirmed(`Reprocess ${status.doc_name}`, body, "Reprocess"))) return;
    const started = await post(`${route}/process`, { flow: flow.value });
    if (started.run_id === status.run_id) toast("Nothing to redo: the file, the flow and the models are the same.");
    changed(started);
  }

  async function erase() {
    const body = h("p", "Its pages, chunks, rows and the facts that only it states go too. This cannot be undone.");
    if (!(await confirmed(`Delete ${status.doc_name}?`, body, "Delete", "danger"))) return;
    await remove(route);
    toast(`Deleted ${status.doc_name}`);
    changed(null);
  }

  const stored = Boolean(status.kind); // A file that was refused must be uploaded again.
  return [
    stored && status.state !== "done" && button("Retry", async () => changed(await post(`${route}/retry`))),
    stored && button("Reprocess", reprocess),
    button("Delete", erase),
  ];
}
