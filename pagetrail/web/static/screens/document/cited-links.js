import { html, Words } from "../../core/ui.js";
import { provisionLink } from "./provisions.js";

const MOST = 5;

/** Links to the provisions that /cite gave. */
export const CitedLinks = ({ provisions = [] }) =>
  provisions
    .slice(0, MOST)
    .map(
      ({ doc_id, provision_id, citation }) =>
        html`<${Words} tag="a" class="chip on" href=${provisionLink(doc_id, provision_id)}>Open ${citation}<//>`,
    );
