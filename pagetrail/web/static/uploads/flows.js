// Which flows fit which files.

import { useRead } from "../core/reading.js";
import { html } from "../core/ui.js";

/** The kind of input, such as pdf or text. Undefined where the ending does not tell, and so the server must. */
export function inputOfName(session, name) {
  const ending = name.toLowerCase().match(/\.[^.]+$/)?.[0];
  return session.kinds.find((kind) => kind.endings.includes(ending))?.input;
}

export const inputOfKind = (session, mime) => session.kinds.find((kind) => kind.mime === mime)?.input;

export const fits = (flow, input) => !input || flow.definition.inputs.includes(input);

export const usable = (flows, session) => flows.filter((flow) => session.llm_model || !flow.needs_model);

export const useFlows = () => useRead("/flows", { collection: null, as_of: null });

export function FlowPicker({ flows, chosen, ...attributes }) {
  const option = ({ name, description }) =>
    html`<option key=${name} value=${name} title=${description} defaultSelected=${name === chosen}>${name}</option>`;
  return html`<select name="flow" ...${attributes}>${flows.map(option)}</select>`;
}
