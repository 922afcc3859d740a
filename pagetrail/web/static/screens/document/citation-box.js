// Opens a typed citation in this document. If only other laws have it, they are offered.

import { go } from "../../core/address.js";
import { useApi } from "../../core/reading.js";
import { html, submitting, useState, Words } from "../../core/ui.js";
import { CitedLinks } from "./cited-links.js";
import { provisionLink } from "./provisions.js";

export function CitationBox({ docId }) {
  const api = useApi();
  const [{ problem, elsewhere }, setOutcome] = useState({});
  async function open({ q }) {
    try {
      const [first] = (await api.get("/cite", { q, doc_id: docId })).provisions;
      setOutcome({});
      go(provisionLink(docId, first.provision_id));
    } catch (error) {
      const missing = error.status === 404;
      const found = missing && (await api.get("/cite", { q }).catch(() => null));
      setOutcome({ problem: missing ? `This document has no “${q}”.` : error.message, elsewhere: found?.provisions });
    }
  }
  return html`
    <form class="citation" role="search" onSubmit=${submitting(open)}>
      <input name="q" type="search" required maxlength="500" aria-label="Go to a citation"
        placeholder="Go to a citation, such as Art 6(1)(f)" />
      ${problem && html`<${Words} tag="p" class="note warn" role="status">${problem}<//>`}
      <div class="chips"><${CitedLinks} provisions=${elsewhere} /></div>
    </form>
  `;
}
