// What can be done with a document. Each action goes to the collection that the document itself names.

import { Api, path } from "../core/api.js";
import { useSession } from "../core/reading.js";
import { html } from "../core/ui.js";
import { fits, FlowPicker, inputOfKind, usable } from "../uploads/flows.js";
import { enqueue } from "../uploads/queue.js";
import { Action } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { editDocument } from "./edit-document.js";
import { toast } from "./states.js";
import { isFinished } from "./status.js";

export function DocumentActions({ status, brief, onDeleted }) {
  const [api, session, name] = [new Api(status), useSession(), status.doc_name];
  const route = path`/documents/${status.doc_id}`;
  const flows = async () => usable((await api.get("/flows")).flows, session);

  async function retry() {
    if (isFinished(await api.change("POST", `${route}/retry`)))
      toast(`A retry cannot mend ${name}. Replace or reprocess it.`, "warn");
  }

  async function replace() {
    const known = await flows();
    const named = (wanted) => known.find((flow) => flow.name === wanted);
    const flow = named(status.flow) ?? named(session.default_flow) ?? known[0];
    const body = html`
      <label class="field">New file <input name="file" type="file" required /></label>
      <p class="muted">
        It keeps this document's id and attributes. Readers see the present file until the new one is done.
      </p>
    `;
    const work = ({ file }) => enqueue({ api, session }, [file], flow, { id: status.doc_id });
    openDialog({ title: `Replace ${name}`, body, verb: "Replace", work });
  }

  async function reprocess() {
    const fitting = (await flows()).filter((flow) => fits(flow, inputOfKind(session, status.kind)));
    const body = html`
      <label class="field">Flow <${FlowPicker} flows=${fitting} chosen=${status.flow} /></label>
      <p class="muted">Readers see the present version until the new one is done.</p>
    `;
    async function work({ flow }) {
      const started = await api.change("POST", `${route}/process`, { flow });
      if (started.run_id === status.run_id) toast("Nothing to redo: the file, the flow and the models are the same.");
    }
    openDialog({ title: `Reprocess ${name}`, body, verb: "Reprocess", work });
  }

  function erase() {
    const body = html`
      <p>It leaves the collection <b>${status.collection}</b>, with its pages, chunks, rows and the facts that only it
        ${" "}states. This cannot be undone.</p>
    `;
    async function work() {
      await api.change("DELETE", route);
      toast(`Deleted ${name}`);
      onDeleted?.();
    }
    openDialog({ title: `Delete ${name}?`, body, verb: "Delete", tone: "danger", work });
  }

  const stored = Boolean(status.kind); // A file that was refused must be uploaded again.
  const asAkomaNtoso = { format: "akn", doc_id: status.doc_id };
  const offered = {
    Retry: stored && ["failed", "partial"].includes(status.state) && retry,
    Upgrade: status.behind.length > 0 && (() => api.change("POST", `${route}/upgrade`)),
    Edit: () => editDocument(status),
    Replace: replace,
    Reprocess: stored && reprocess,
    Download: stored && !brief && (() => api.download(path`/objects/${status.doc_id}`)),
    "Akoma Ntoso": status.live_run_id && !brief && (() => api.download("/export", asAkomaNtoso)),
    Delete: erase,
  };
  return Object.entries(offered).map(
    ([label, work]) =>
      work && html`<${Action} key=${label} class="quiet" aria-label="${label} ${name}" work=${work}>${label}<//>`,
  );
}
