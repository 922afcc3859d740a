// Files on their way to the server. They go on behind other screens, each to the collection that it was for.

import { leaving } from "../core/account.js";
import { bytes } from "../core/format.js";
import { keptStore, store } from "../core/store.js";
import { fits, inputOfName } from "./flows.js";

const AT_ONCE = 3;
const UNSENT = ["waiting", "sending", "unfit"];

/** The names of unsent files. A reload loses the files, and this is how the user is told which. */
const notes = keptStore("unsent", []);
const LOST = "The page was reloaded before this file was sent. Choose it again.";

/** Each is {id, collection, name, state}. A state is waiting, sending, sent, unfit (for its flow), refused or lost. */
export const uploads = store(notes.get().map((note, id) => ({ ...note, id, state: "lost", problem: LOST })));
let numbered = uploads.get().length;

export const unsent = () => uploads.get().filter((upload) => UNSENT.includes(upload.state));

const stopping = new AbortController();
leaving.listen(() => stopping.abort());
addEventListener("beforeunload", (event) => leaving.get() || !unsent().length || event.preventDefault());
addEventListener("pagehide", () => {
  const owed = uploads.get().filter((upload) => UNSENT.includes(upload.state) || upload.state === "lost");
  if (!leaving.get()) notes.set(owed.map(({ collection, name }) => ({ collection, name })));
});

function update(ids, changes) {
  uploads.set(uploads.get().map((upload) => (ids.includes(upload.id) ? { ...upload, ...changes } : upload)));
}

async function send({ id, api, file, fields }) {
  update([id], { state: "sending", sent: 0 });
  try {
    const status = await api.upload(file, fields, (sent) => update([id], { sent }), stopping.signal);
    update([id], { state: "sent", status, fields: { ...fields, password: null } });
  } catch (error) {
    update([id], { state: "refused", problem: error.message });
  }
  sendMore();
}

function sendMore() {
  const inState = (state) => uploads.get().filter((upload) => upload.state === state);
  if (!stopping.signal.aborted)
    inState("waiting")
      .slice(0, AT_ONCE - inState("sending").length)
      .forEach(send);
}

/** `flow` is as /flows gives it. `fields` may hold the `id` of a document to replace, and a `password`. */
export function enqueue({ api, session }, files, flow, fields = {}) {
  function entry(file) {
    const input = inputOfName(session, file.name);
    const upload = { id: numbered++, collection: api.collection, name: file.name, input };
    if (file.size > session.file_bytes) {
      const problem = `The file has ${bytes(file.size)}, over the limit of ${bytes(session.file_bytes)}.`;
      return { ...upload, fields, state: "refused", problem };
    }
    return {
      ...upload,
      api,
      file,
      fields: { ...fields, flow: flow.name },
      state: fits(flow, input) ? "waiting" : "unfit",
    };
  }
  const names = new Set(files.map((file) => file.name));
  const isMadeGood = (upload) =>
    upload.state === "lost" && upload.collection === api.collection && names.has(upload.name);
  uploads.set([...uploads.get().filter((upload) => !isMadeGood(upload)), ...files.map(entry)]);
  sendMore();
}

/** Sends files again, with some of their fields changed. */
export function resend(again, changes) {
  const ids = new Set(again.map((upload) => upload.id));
  const anew = (upload) => ({ ...upload, state: "waiting", status: null, fields: { ...upload.fields, ...changes } });
  uploads.set(uploads.get().map((upload) => (ids.has(upload.id) ? anew(upload) : upload)));
  sendMore();
}

/** Takes files off the list, and out of the queue. One that is being sent stays. */
export function dismiss(gone) {
  const ids = new Set(gone.map((upload) => upload.id));
  uploads.set(uploads.get().filter((upload) => upload.state === "sending" || !ids.has(upload.id)));
}
