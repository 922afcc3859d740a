// The uploads of the collection on screen: what needs the user first, then what is under way, then the latest.

import { link } from "../core/address.js";
import { path } from "../core/api.js";
import { count, number } from "../core/format.js";
import { useApi, useRead, useSession } from "../core/reading.js";
import { useStore } from "../core/store.js";
import { html, submitting, useEffect, useState, Words } from "../core/ui.js";
import { Badge } from "../parts/states.js";
import { isFinished, Notes, Progress, StateBadge } from "../parts/status.js";
import { Suggestion } from "../parts/suggestion.js";
import { fits, FlowPicker, usable, useFlows } from "./flows.js";
import { dismiss, resend, uploads } from "./queue.js";

const [LATEST, PROBLEMS] = [3, 5];

const Item = ({ upload, badge, href, children }) => html`
  <li>
    ${badge}
    <${Words} tag=${href ? "a" : "span"} class="name" href=${href}>${upload.name}<//>
    <div class="detail">${children}</div>
    ${
      upload.state !== "sending" &&
      html`<button class="quiet" aria-label="Dismiss ${upload.name}" onClick=${() => dismiss([upload])}>✕</button>`
    }
  </li>
`;

/** Once a file is sent, the server says how it stands. */
function Sent({ upload }) {
  const every = (status) => (isFinished(status) ? 5000 : 1000);
  const read = useRead(path`/documents/${upload.status.doc_id}`, {}, { every, version: upload.status.run_id });
  const status = read.data ?? upload.status;
  const gone = read.error?.status === 404;
  useEffect(() => void (gone && dismiss([upload])), [gone]);
  const href = status.live_run_id ? link("document", { id: status.doc_id }) : undefined;
  return html`
    <${Item} upload=${upload} badge=${html`<${StateBadge} status=${status} />`} href=${href}>
      <${Progress} status=${status} /><${Notes} status=${status} /><${Suggestion} status=${status} />
    <//>
  `;
}

const Sending = ({ upload }) => html`
  <${Item} upload=${upload} badge=${html`<${Badge} tone="busy">sending<//>`}>
    <progress value=${upload.sent} aria-label="Sent of ${upload.name}" />
  <//>
`;

const NotSent = ({ upload }) => html`
  <${Item} upload=${upload} badge=${html`<${Badge} tone="bad">not sent<//>`}>
    <${Words} tag="p" class="note bad">${upload.problem}<//>
  <//>
`;

/** Files of one kind that the chosen flow does not take. */
function Unfit({ group }) {
  const [{ input, name, fields }] = group;
  const session = useSession();
  const fitting = usable(useFlows().data?.flows ?? [], session).filter((flow) => fits(flow, input));
  return html`
    <li>
      <${Badge} tone="warn">not sent<//>
      <${Words} class="name">${name}${group.length > 1 ? ` and ${number(group.length - 1)} more` : ""}<//>
      <form class="detail buttons" onSubmit=${submitting(({ flow }) => resend(group, { flow }))}>
        ${fields.flow} takes no ${input} files.
        <${FlowPicker} flows=${fitting} chosen=${session.default_flow} aria-label="Flow for ${input} files" />
        <button disabled=${!fitting.length}>Send</button>
      </form>
      <button class="quiet" aria-label="Dismiss ${name}" onClick=${() => dismiss(group)}>✕</button>
    </li>
  `;
}

export function UploadList({ only = () => true }) {
  const { collection } = useApi();
  const [most, setMost] = useState(PROBLEMS);
  const own = useStore(uploads).filter((upload) => upload.collection === collection && only(upload));
  if (!own.length) return null;
  const {
    waiting = [],
    sending = [],
    sent = [],
    unfit = [],
    refused = [],
    lost = [],
  } = Object.groupBy(own, (each) => each.state);
  const [failed, taken] = [true, false].map((wanted) =>
    sent.filter((each) => (each.status.state === "failed") === wanted),
  );
  const problems = [...lost, ...refused, ...failed];
  const retriable = refused.filter((upload) => upload.file);
  const item = (upload) =>
    html`<${{ sent: Sent, sending: Sending }[upload.state] ?? NotSent} key=${upload.id} upload=${upload} />`;
  const unfitGroups = Object.entries(Object.groupBy(unfit, (upload) => upload.input));
  return html`
    <section class="card uploads" aria-label="Uploads">
      <div class="buttons">
        <strong>${number(sent.length)} of ${count(own.length, "file")} sent</strong>
        ${
          waiting.length > 0 &&
          html`
          <button class="quiet" onClick=${() => dismiss(waiting)}>Cancel the ${number(waiting.length)} waiting</button>
        `
        }
        ${
          retriable.length > 0 &&
          html`
          <button class="quiet" onClick=${() => resend(retriable)}>Send ${number(retriable.length)} again</button>
        `
        }
        ${
          problems.length > most &&
          html`
          <button class="quiet" onClick=${() => setMost(most + 20)}>
            Show more of ${count(problems.length, "problem")}
          </button>
        `
        }
        ${!waiting.length && html`<button class="quiet" onClick=${() => dismiss(own)}>Clear</button>`}
      </div>
      <ul>
        ${unfitGroups.map(([input, group]) => html`<${Unfit} key=${input} group=${group} />`)}
        ${[...problems.slice(0, most), ...sending, ...(waiting.length ? [] : taken.slice(-LATEST))].map(item)}
      </ul>
    </section>
  `;
}
