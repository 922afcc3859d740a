// Controls that several views share.

import { get } from "../api.js";
import { h, words } from "../dom.js";
import { action, toast } from "./states.js";

export function queryBox(value, label, verb, onQuery) {
  const input = h("input", { type: "search", value, placeholder: label, "aria-label": label, maxlength: 10000 });
  const onsubmit = (event) => {
    event.preventDefault();
    onQuery(input.value.trim());
  };
  return h("form.query", { role: "search", onsubmit }, input, h("button.primary", verb));
}

/** Puts the caret in a view's query box, unless the user is moving along the bar with the keyboard. */
export function focusQuery(root) {
  if (!document.querySelector("#bar :focus-visible")) root.querySelector("input[type=search]").focus();
}

async function copyAddress() {
  if (!navigator.clipboard) throw new Error("This browser copies only over HTTPS. Copy the address bar instead.");
  await navigator.clipboard.writeText(location.href);
  toast("Link copied");
}

export const copyLink = () => h("button.quiet", { onclick: action(copyAddress) }, "Copy link");

export async function flowPicker(session, chosen = session.default_flow) {
  const option = (flow) => {
    const unusable = flow.needs_model && !session.llm_model;
    const attributes = {
      value: flow.name,
      title: flow.description,
      selected: flow.name === chosen,
      disabled: unusable,
    };
    return h("option", attributes, flow.name, unusable && " (needs a language model)");
  };
  return h("select", { "aria-label": "Flow" }, (await get("/flows")).flows.map(option));
}

/** A column named with a leading # holds numbers. */
export function table(columns, body) {
  const head = (name) => words(name.startsWith("#") ? "th.number" : "th", { scope: "col" }, name.replace(/^#/, ""));
  return h("div.table", h("table", h("thead", h("tr", columns.map(head))), body));
}

export const pageHead = (title, lead, ...tools) =>
  h("div.head", h("div", h("h1", title), h("p.muted", lead)), h("div.buttons", ...tools));
