import { key } from "../api.js";
import { fill, h } from "../dom.js";
import { notice } from "../parts/states.js";
import { redraw } from "../route.js";

export default function signIn(root, refused) {
  const secret = h("input", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    autocomplete: "off",
    placeholder: "pt_…",
  });
  const lasting = h("input", { type: "checkbox" });
  const onsubmit = (event) => {
    event.preventDefault();
    key.set(secret.value.trim(), lasting.checked);
    redraw();
  };
  fill(
    root,
    h(
      "form.card.sign-in",
      { onsubmit },
      h("h1", "Sign in"),
      h("p.muted", "An operator makes a key with ", h("code", "pagetrail keys add USER"), "."),
      refused && notice("bad", "That key is unknown or revoked."),
      h("label.field", "Key", secret),
      h("label.check", lasting, "Keep it in this browser"),
      h("button.primary", "Sign in"),
    ),
  );
  secret.focus();
}
