// Draws the screen that the address names. For another collection or user it is made anew.

import { address, go, link } from "./core/address.js";
import { Api } from "./core/api.js";
import { Scope, useLoad } from "./core/reading.js";
import { useStore } from "./core/store.js";
import { html, render, useEffect, useErrorBoundary, useMemo } from "./core/ui.js";
import { Bar } from "./parts/bar.js";
import { Dialogs } from "./parts/dialogs.js";
import { Empty, Failed, Loaded, Toasts } from "./parts/states.js";
import { SCREENS } from "./screens/index.js";
import { SignIn } from "./screens/sign-in.js";

function Screen({ name, params, session }) {
  const known = Object.hasOwn(SCREENS, name) && SCREENS[name];
  const module = useLoad(known && `screen ${name}`, known.load);
  const [fault, forget] = useErrorBoundary((error) => reportError(error));
  useEffect(() => void (document.title = `${known.title ?? "Not found"} · Pagetrail`), []);
  if (fault) return html`<${Failed} error=${fault} again=${forget} />`;
  if (!known) return html`<${Empty} title="There is no such page">Choose one from the bar above.<//>`;
  if (known.admin && !session.admin) {
    return html`
      <${Empty} title="This needs an admin key">Make one with <code>pagetrail keys add USER --admin</code><//>
    `;
  }
  return html`<${Loaded} read=${module}>${({ default: Shown }) => html`<${Shown} params=${params} />`}<//>`;
}

function App() {
  const { screen, params } = useStore(address);
  const { collection, user, as_of } = params;
  const name = screen || "documents";
  const read = useLoad(`session ${user}`, (signal) => new Api({ user }).get("/session", {}, signal), {
    every: () => 0, // Only a failure is tried again.
  });
  const session = read.data;
  const scope = useMemo(() => ({ api: new Api(params), session }), [collection, user, as_of, session]);
  const shown = () =>
    html`
      <${Screen} key=${JSON.stringify([name, collection, user])} name=${name} params=${params} session=${session} />
    `;
  return html`
    <${Scope.Provider} value=${scope}>
      <${Bar} screen=${name} params=${params} />
      <main id="screen" tabindex="-1">
        ${read.error?.status === 401 ? html`<${SignIn} />` : session ? shown() : html`<${Loaded} read=${read} />`}
      </main>
      <${Dialogs} />
      <${Toasts} />
    <//>
  `;
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, select, textarea, dialog"))
    return;
  event.preventDefault();
  const box = document.querySelector("main input[type=search]");
  if (box) box.select();
  else go(link("search"));
});
// A file that misses the drop zone would otherwise replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
document.body.replaceChildren();
render(html`<${App} />`, document.body);
