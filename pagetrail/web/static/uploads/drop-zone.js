// Takes files by drag and drop, anywhere in the window, or by choosing.

import { count } from "../core/format.js";
import { useApi, useSession } from "../core/reading.js";
import { keptStore, useStore } from "../core/store.js";
import { html, useEffect, useRef, useState } from "../core/ui.js";
import { toast } from "../parts/states.js";
import { FlowPicker, usable } from "./flows.js";
import { enqueue } from "./queue.js";

/** The flow that was last chosen, by collection. */
const choices = keptStore("flows", {});

/** As `is_clutter` in streams/reading/kinds.py. */
const isClutter = ({ name }) => /^(\.|~\$)|^(thumbs\.db|desktop\.ini|__macosx)$/i.test(name);

const settled = (call) => new Promise((...outcomes) => call(...outcomes));

/** A folder that is clutter is not opened, and is given as it is. */
async function filesIn(entry) {
  if (isClutter(entry)) return [entry];
  if (entry.isFile) return [await settled(entry.file.bind(entry))];
  const [reader, files] = [entry.createReader(), []];
  for (let some; (some = await settled(reader.readEntries.bind(reader))).length;) {
    for (const each of some) files.push(...(await filesIn(each)));
  }
  return files;
}

async function dropped(items) {
  const opened = [...items]
    .filter((item) => item.kind === "file")
    .map((item) => (item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : item.getAsFile()));
  return (await Promise.all(opened)).flat();
}

export function DropZone({ flows: all }) {
  const [api, session, input] = [useApi(), useSession(), useRef()];
  const [over, setOver] = useState(false);
  const flows = usable(all, session);
  const named = (name) => flows.find((flow) => flow.name === name);
  const flow = named(useStore(choices)[api.collection]) ?? named(session.default_flow) ?? flows[0];

  function take(files) {
    const clutter = files.filter(isClutter);
    if (clutter.length) toast(`Passed over ${count(clutter.length, "system file")}, such as ${clutter[0].name}`);
    enqueue(
      { api, session },
      files.filter((file) => !isClutter(file)),
      flow,
    );
  }
  useEffect(() => {
    const ending = new AbortController();
    const listen = (event, react) => addEventListener(event, react, { signal: ending.signal });
    listen("dragover", () => setOver(true));
    listen("dragleave", () => setOver(false));
    listen("drop", (event) => {
      setOver(false);
      if (document.querySelector("dialog")) return;
      dropped(event.dataTransfer.items).then(take, (error) =>
        toast(`The folder cannot be read. ${error.message}`, "bad"),
      );
    });
    return () => ending.abort();
  }, [api, flow.name]);

  function chosen({ target }) {
    take([...target.files]);
    target.value = "";
  }
  const choose = ({ target }) => choices.set({ ...choices.get(), [api.collection]: target.value });
  return html`
    <div class="dropzone ${over ? "over" : ""}">
      <div><strong>Drop files or folders here</strong><p class="muted">${flow.description}</p></div>
      <label class="picker">Flow <${FlowPicker} flows=${flows} chosen=${flow.name} onChange=${choose} /></label>
      <button class="primary" onClick=${() => input.current.click()}>Choose files</button>
      <input ref=${input} type="file" multiple hidden onChange=${chosen} />
    </div>
  `;
}
