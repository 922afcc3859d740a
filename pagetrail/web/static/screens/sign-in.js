import { farewell, signIn } from "../core/account.js";
import { Api } from "../core/api.js";
import { html, submitting, useEffect, useRef, useState } from "../core/ui.js";
import { Notice } from "../parts/states.js";

export function SignIn() {
  const [problem, setProblem] = useState(farewell);
  const input = useRef();
  useEffect(() => {
    document.title = "Sign in · Pagetrail";
    input.current.focus();
  }, []);

  function check({ key, lasting }) {
    const secret = key.trim();
    if (!/^[!-~]+$/.test(secret)) return setProblem("A key has only Latin letters, digits and signs, and no spaces.");
    new Api({}, secret).get("/session").then(
      () => signIn(secret, Boolean(lasting)),
      (error) => setProblem(error.message),
    );
  }
  return html`
    <form class="card sign-in" onSubmit=${submitting(check)}>
      <h1>Sign in</h1>
      <p class="muted">An operator makes a key with <code>pagetrail keys add USER</code>.</p>
      ${problem && html`<${Notice} tone="bad">${problem}<//>`}
      <label class="field">
        Key <input ref=${input} name="key" type="password" required autocomplete="off" placeholder="pt_…" />
      </label>
      <label class="check"><input name="lasting" type="checkbox" /> Keep it in this browser</label>
      <button class="primary">Sign in</button>
    </form>
  `;
}
