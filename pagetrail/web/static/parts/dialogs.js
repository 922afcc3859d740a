// Asks in a modal dialog. A dialog is about what is on screen, so it closes when the user moves elsewhere.

import { address } from "../core/address.js";
import { store, useStore } from "../core/store.js";
import { html, submitting, useLayoutEffect, useRef, useState, Words } from "../core/ui.js";
import { Notice } from "./states.js";

const asked = store(null);
address.listen(({ visit }) => asked.get()?.visit !== visit && asked.set(null));

/** `work(fields, form)` runs when the user agrees. If it fails, the dialog says why and keeps what was typed. */
export function openDialog({ title, body, verb, tone = "primary", work }) {
  asked.set({ title, body, verb, tone, work, visit: address.get().visit });
}

function Dialog({ question }) {
  const { title, body, verb, tone, work } = question;
  const [{ busy, problem }, setOutcome] = useState({});
  const dialog = useRef();
  useLayoutEffect(() => dialog.current.showModal(), []);

  async function agree(fields, form) {
    if (busy) return;
    setOutcome({ busy: true });
    try {
      await work(fields, form);
      dialog.current?.close();
    } catch (error) {
      setOutcome({ problem: error.message });
    }
  }
  return html`
    <dialog ref=${dialog} aria-label=${title} onClose=${() => asked.get() === question && asked.set(null)}>
      <form onSubmit=${submitting(agree)}>
        <${Words} tag="h2">${title}<//>
        ${body} ${problem && html`<${Notice} tone="bad">${problem}<//>`}
        <div class="buttons">
          <button type="button" onClick=${() => dialog.current.close()}>Cancel</button>
          <button class=${tone} aria-busy=${busy}>${verb}</button>
        </div>
      </form>
    </dialog>
  `;
}

export function Dialogs() {
  const question = useStore(asked);
  return question && html`<${Dialog} key=${question} question=${question} />`;
}
