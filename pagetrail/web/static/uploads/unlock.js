// Asks for a locked file's password where the file is listed. The server keeps no locked file, so it is sent again.

import { Api } from "../core/api.js";
import { useSession } from "../core/reading.js";
import { useStore } from "../core/store.js";
import { html, submitting } from "../core/ui.js";
import { useFlows } from "./flows.js";
import { enqueue, resend, uploads } from "./queue.js";

export const isLocked = (status) => !status.kind && /password/i.test(status.error ?? "");

export function Unlock({ status }) {
  const [session, flows] = [useSession(), useFlows().data?.flows];
  const held = useStore(uploads).findLast(
    (upload) => upload.collection === status.collection && upload.status?.doc_id === status.doc_id,
  );
  function send({ password, file }, form) {
    const fields = { id: status.doc_id, password };
    const named = (name) => flows.find((flow) => flow.name === name);
    if (held) resend([held], fields);
    else enqueue({ api: new Api(status), session }, [file], named(status.flow) ?? named(session.default_flow), fields);
    form.reset();
  }
  const why = /wrong/i.test(status.error) ? "That password is wrong." : "This file needs its password.";
  return html`
    <form class="buttons unlock" onSubmit=${submitting(send)}>
      <span class="note bad">${why} ${!held && "Choose the file again, since a locked one is not stored."}</span>
      ${!held && html`<input name="file" type="file" required aria-label="The file ${status.doc_name}" />`}
      <input name="password" type="password" required autocomplete="off" aria-label="Password of ${status.doc_name}" />
      <button disabled=${!flows}>Unlock</button>
    </form>
  `;
}
