import { h, words } from "../dom.js";

/** Asks in a modal dialog, and resolves to whether the user agreed. */
export function confirmed(title, body, verb, tone = "primary") {
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const onsubmit = (event) => {
    event.preventDefault();
    dialog.close("yes");
  };
  const form = h("form", { onsubmit }, words("h2", title), body, h("div.buttons", cancel, h(`button.${tone}`, verb)));
  const dialog = h("dialog", { "aria-label": title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}
