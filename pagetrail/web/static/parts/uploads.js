// Uploads by drag and drop or by choosing. They go on, and stay listed, when the user moves to another view.

import { get, path, pause, upload } from "../api.js";
import { fill, h, words } from "../dom.js";
import { bytes } from "../format.js";
import { current, link } from "../route.js";
import { flowPicker } from "./controls.js";
import { isFinished, notes, progress, stateBadge } from "./progress.js";
import { badge } from "./states.js";

const AT_ONCE = 3;
const list = h("ul.uploads", { "aria-label": "Uploads" });
const lanes = Array.from({ length: AT_ONCE }, () => Promise.resolve());
let added = 0;

function entry(file, scope) {
  const item = list.appendChild(h("li"));
  const dismiss = h("button.quiet", { onclick: () => item.remove(), "aria-label": `Dismiss ${file.name}` }, "✕");
  return (sign, detail, status) => {
    const href = status?.live_run_id && link("document", { ...scope, id: status.doc_id });
    fill(item, sign, words(href ? "a.name" : "span.name", { href }, file.name), h("div.detail", detail), dismiss);
    return item;
  };
}

function passwordForm(again) {
  const input = h("input", {
    type: "password",
    required: true,
    autocomplete: "off",
    "aria-label": "The file's password",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    again(input.value);
  };
  return h("form.buttons", { onsubmit }, "This file needs its password.", input, h("button", "Unlock"));
}

function enqueue(file, fields, limit) {
  const { collection = "default", user } = current().params;
  const scope = { collection, user };
  const show = entry(file, scope);
  const fail = (error) => show(badge("bad", "not sent"), words("p.note.bad", error.message));

  async function follow(status) {
    for (let wait = 400; ; wait = Math.min(3000, wait * 1.2)) {
      const locked = !status.kind && /password/i.test(status.error ?? "");
      const item = show(stateBadge(status), locked ? passwordForm(send) : [progress(status), notes(status)], status);
      if (isFinished(status)) return dispatchEvent(new Event("uploaded"));
      await pause(wait);
      if (item.parentNode !== list) return;
      status = await get(path`/documents/${status.doc_id}`, scope).catch((error) =>
        error.status === 404 ? null : status,
      );
      if (!status) return item.remove();
    }
  }

  async function send(password) {
    const onProgress = (value) => show(badge("busy", "sending"), h("progress", { value, "aria-label": "Sent" }));
    await upload(file, { ...fields, password }, scope, onProgress).then((status) => void follow(status), fail);
    dispatchEvent(new Event("uploaded"));
  }

  if (file.size > limit) return fail(new Error(`The file has ${bytes(file.size)}, over the limit of ${bytes(limit)}.`));
  show(badge("plain", "waiting"), bytes(file.size));
  const lane = added++ % AT_ONCE;
  lanes[lane] = lanes[lane].then(() => send());
}

/** The files under something that was dropped, without hidden ones. */
async function filesIn(dropped) {
  if (dropped.isFile) return [await new Promise((...outcomes) => dropped.file(...outcomes))];
  const [reader, files] = [dropped.createReader(), []];
  for (let some; (some = await new Promise((...outcomes) => reader.readEntries(...outcomes))).length;) {
    for (const each of some) if (!/^(\.|~\$)/.test(each.name)) files.push(...(await filesIn(each)));
  }
  return files;
}

/** Files may be dropped anywhere on `target`. */
export async function uploader(target, session) {
  const flow = await flowPicker(session);
  const take = (files) => [...files].forEach((file) => enqueue(file, { flow: flow.value }, session.file_bytes));
  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    take(input.files);
    input.value = "";
  });
  const zone = h(
    "div.dropzone",
    h(
      "div",
      h("strong", "Drop files or folders here"),
      h("p.muted", "PDF, scans, Word, PowerPoint, Excel, HTML and text"),
    ),
    h("label.picker", "Flow", flow),
    h("button.primary", { onclick: () => input.click() }, "Choose files"),
    input,
  );
  target.addEventListener("dragover", () => zone.classList.add("over"));
  target.addEventListener("dragleave", () => zone.classList.remove("over"));
  target.addEventListener("drop", (event) => {
    zone.classList.remove("over");
    for (const item of event.dataTransfer.items) {
      const dropped = item.webkitGetAsEntry();
      if (dropped?.isDirectory) filesIn(dropped).then(take);
      else if (item.kind === "file") take([item.getAsFile()]);
    }
  });
  return [zone, list];
}
