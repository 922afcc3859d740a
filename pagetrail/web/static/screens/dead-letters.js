import { counted, link, remember } from "../core/address.js";
import { path } from "../core/api.js";
import { bytes, time } from "../core/format.js";
import { useApi, useList, useRead, useSession } from "../core/reading.js";
import { arrowKeys, html, useEffect, Words } from "../core/ui.js";
import { Action, PageHead, ShowMore } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { Page } from "../parts/scroller.js";
import { Badge, Empty, Loaded, toast } from "../parts/states.js";

const LETTERS = 100;

/** A key reaches only its own user's documents, even an admin's. */
function OwnDocument({ owner: { id, user, collection } }) {
  const session = useSession();
  if (session.keyed && user !== session.user) return `${id} (only ${user}'s key opens it)`;
  const href = link("document", {
    id,
    collection,
    user: user === "default" || session.keyed ? null : user,
    as_of: null,
  });
  return html`<a href=${href}>${id}</a>`;
}

function Letter({ letter }) {
  const [api, route, owner] = [useApi(), path`/dead-letters/${letter.id}`, letter.metadata];
  async function replay() {
    await api.change("POST", `${route}/replay`);
    toast("Replayed. If it fails again, it comes back as a new letter.");
    remember({ id: null });
  }
  function discard() {
    const work = () => api.change("DELETE", route).then(() => remember({ id: null }));
    const body = html`<p>Its payload is deleted, and cannot be replayed.</p>`;
    openDialog({ title: "Discard this letter?", body, verb: "Discard", tone: "danger", work });
  }
  const position = letter.partition == null ? "" : `, partition ${letter.partition}, offset ${letter.offset}`;
  const facts = [
    ["Stage", letter.stage],
    ["Time", time(letter.at)],
    ["Topic", letter.topic + position],
    owner && ["Document", html`<${OwnDocument} owner=${owner} />`],
    owner && ["Owner", `${owner.user}, in ${owner.collection}`],
    owner && ["Run", owner.run_id],
    ...Object.entries(letter.headers).map(([name, value]) => [`Header ${name}`, value]),
  ];
  return html`
    <${Words} tag="h2">${letter.reason}<//>
    <div class="buttons">
      <${Action} class="primary" work=${replay}>Replay<//>
      <${Action} work=${() => api.download(`${route}/payload`)}>Download payload<//>
      <button onClick=${discard}>Discard</button>
    </div>
    <dl>${facts.filter(Boolean).map(([name, value]) => html`<dt>${name}</dt><${Words} tag="dd">${value}<//>`)}</dl>
    <h3>Payload: ${letter.record ? `a ${letter.record} record, ` : ""}${bytes(letter.size)}</h3>
    <${Words} tag="pre" tabindex="0">${letter.preview}<//>
  `;
}

function Letters({ found: { dead_letters: letters, next }, chosen = letters[0].id }) {
  const read = useRead(path`/dead-letters/${chosen}`);
  useEffect(() => remember({ id: chosen }), [chosen]); // A letter that arrives must not take the open one's place.
  const item = (letter) => html`
    <button key=${letter.id} class="hit" aria-current=${letter.id === chosen}
      onClick=${() => remember({ id: letter.id })}>
      <span class="top">
        <${Badge} tone="bad">${letter.stage}<//>
        <${Words} tag="strong">${letter.metadata?.id ?? letter.topic}<//>
        <span class="muted whole">${time(letter.at)}</span>
      </span>
      <${Words} class="excerpt">${letter.reason}<//>
    </button>
  `;
  return html`
    <div class="letters">
      <div class="results" onKeyDown=${arrowKeys(".hit")}>
        ${letters.map(item)}${next && html`<${ShowMore} to=${letters.length + LETTERS} />`}
      </div>
      <section class="card letter" aria-label="Letter">
        <${Loaded} read=${read}>${(letter) => html`<${Letter} letter=${letter} />`}<//>
      </section>
    </div>
  `;
}

export default function DeadLetters({ params }) {
  const read = useList("/dead-letters", {}, "dead_letters", { most: counted(params.n, LETTERS), every: 3000 });
  const none = html`
    <${Empty} title="No dead letters">A message that cannot be processed is kept here, with its reason.<//>
  `;
  function show(found) {
    const listed = found.dead_letters.some((letter) => letter.id === params.id) || found.next;
    return found.dead_letters.length
      ? html`<${Letters} found=${found} chosen=${listed ? params.id : undefined} />`
      : none;
  }
  return html`
    <${Page}>
      <${PageHead} title="Dead letters" lead="Messages that failed for good, of all users" />
      <${Loaded} read=${read}>${show}<//>
    <//>
  `;
}
