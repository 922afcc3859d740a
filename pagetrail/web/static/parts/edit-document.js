// The dialog for what a person enters about a document: its title, attributes, other names, work and dates.

import { Api, path } from "../core/api.js";
import { html, useState } from "../core/ui.js";
import { typed } from "./attribute-filter.js";
import { openDialog } from "./dialogs.js";

function AttributeFields({ attributes }) {
  const [pairs, setPairs] = useState([...Object.entries(attributes), ["", ""]]);
  const row = ([name, value], at) => html`
    <div class="pair">
      <input name="name" defaultValue=${name} placeholder="Name" aria-label="Name of attribute ${at + 1}" />
      <input name="value" defaultValue=${`${value}`} placeholder="Value" aria-label="Value of attribute ${at + 1}" />
    </div>
  `;
  return html`
    <fieldset>
      <legend>Attributes <span class="muted">Empty a value to take it out.</span></legend>
      ${pairs.map(row)}
      <button type="button" class="quiet" onClick=${() => setPairs([...pairs, ["", ""]])}>Add an attribute</button>
    </fieldset>
  `;
}

/** Only what the user changed, so that another person's edit of another field stands. */
function changesIn(form, status) {
  const fields = new FormData(form);
  const text = (name) => fields.get(name).trim();
  const values = fields.getAll("value").map((value) => value.trim());
  const names = fields.getAll("name").map((name) => name.trim());
  const given = new Map(names.map((name, at) => [name, values[at]]).filter(([, value]) => value));
  if (given.has("")) throw new Error(`The value “${given.get("")}” needs a name.`);

  const changed = [...given].filter(([name, value]) => `${status.attributes[name] ?? ""}` !== value);
  const changes = {
    attributes: Object.fromEntries(changed.map(([name, value]) => [name, typed(value)])),
    unset: Object.keys(status.attributes).filter((name) => !given.has(name)),
  };
  for (const name of ["title", "work", "effective", "until"]) {
    if (text(name) !== (status[name] ?? "")) changes[name] = text(name);
  }
  const aliases = text("aliases")
    .split(/\s*\n\s*/)
    .filter(Boolean);
  if (aliases.join("\n") !== status.aliases.join("\n")) {
    changes.unset.push("aliases"); // New ones are added to those that there are.
    changes.aliases = aliases;
  }
  return changes;
}

export function editDocument(status) {
  const field = (label, name, type = "text") =>
    html`<label class="field">${label} <input name=${name} type=${type} defaultValue=${status[name] ?? ""} /></label>`;
  const body = html`
    ${field("Title", "title")}
    <${AttributeFields} attributes=${status.attributes} />
    <label class="field">
      Other names to cite it by, one a line <textarea name="aliases" rows="2"
      defaultValue=${status.aliases.join("\n")} />
    </label>
    ${field("Work that it is a version of", "work")}
    <div class="pair">${field("In force from", "effective", "date")}${field("Out of force from", "until", "date")}</div>
  `;
  const work = (_, form) => new Api(status).change("PATCH", path`/documents/${status.doc_id}`, changesIn(form, status));
  openDialog({ title: `Edit ${status.doc_name}`, body, verb: "Save", work });
}
