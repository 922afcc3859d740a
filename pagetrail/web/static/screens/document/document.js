import { go, here, link } from "../../core/address.js";
import { path } from "../../core/api.js";
import { count } from "../../core/format.js";
import { useRead } from "../../core/reading.js";
import { useStore } from "../../core/store.js";
import { html, useEffect, Words } from "../../core/ui.js";
import { CopyLink } from "../../parts/controls.js";
import { DocumentActions } from "../../parts/document-actions.js";
import { Empty, Loaded } from "../../parts/states.js";
import { Attributes, isFinished, Notes, Progress, StateBadge, tokens } from "../../parts/status.js";
import { Suggestion } from "../../parts/suggestion.js";
import { uploads } from "../../uploads/queue.js";
import { UploadList } from "../../uploads/upload-list.js";
import { Reader } from "./reader.js";

function Head({ status, params }) {
  const totals = [
    [status.pages, "page"],
    [status.chunks, "chunk"],
    [status.facts, "fact"],
    [tokens(status), "token"],
  ];
  const about = [status.doc_name, ...totals.filter(([total]) => total).map((each) => count(...each)), status.flow];
  return html`
    <div class="document-head">
      <div class="title" tabindex="0" role="group" aria-label="About this document">
        <div class="buttons"><${Words} tag="h1">${status.title}<//><${StateBadge} status=${status} /></div>
        <${Words} tag="p" class="muted">${about.join(" · ")}<//>
        <${Attributes} status=${status} /><${Progress} status=${status} /><${Notes} status=${status} />
        <${Suggestion} status=${status} />
      </div>
      <div class="buttons">
        ${
          status.live_run_id &&
          html`<a class="button quiet" href=${link("search", { doc: status.doc_id })}>Search in it</a>`
        }
        <${CopyLink} href=${here(params.start || params.at ? { page: null } : {})} />
        <${DocumentActions} status=${status} onDeleted=${() => go(link("documents"))} />
      </div>
    </div>
  `;
}

function Body({ status, params }) {
  if (status.live_run_id) return html`<${Reader} key=${status.doc_id} status=${status} params=${params} />`;
  if (isFinished(status))
    return html`<${Empty} title="This document could not be processed">The reason stands above.<//>`;
  return html`<${Empty} title="Being processed">Its pages appear here once it can be searched.<//>`;
}

export default function Document({ params }) {
  const read = useRead(
    params.id && path`/documents/${params.id}`,
    {},
    { every: (status) => (isFinished(status) ? 5000 : 1000) },
  );
  const title = read.data?.title;
  useEffect(() => void (title && (document.title = `${title} · Pagetrail`)), [title]);

  const isReplacement = (upload) => upload.fields?.id === params.id && upload.state !== "sent";
  const replacing = useStore(uploads).some(isReplacement);
  useEffect(() => void (read.data && read.again()), [replacing]);

  if (!params.id)
    return html`
      <${Empty} title="No document is named">Choose one under <a href=${link("documents")}>Documents</a>.<//>
    `;
  const show = (status) => html`
    <${Head} status=${status} params=${params} /><${UploadList} only=${isReplacement} />
    <${Body} status=${status} params=${params} />
  `;
  return html`<div class="document"><${Loaded} read=${read}>${show}<//></div>`;
}
