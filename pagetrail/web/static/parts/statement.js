import { html, Words } from "../core/ui.js";

/** A fact as a sentence. */
export const Statement = ({ fact: { subject, predicate, object } }) => html`
  <${Words} class="statement" of=${subject + object}><b>${subject}</b> <i>${predicate}</i> ${object}<//>
`;
