// Draws the view that the address names.

import { get, key } from "./api.js";
import { fill, h } from "./dom.js";
import { drawBar } from "./parts/bar.js";
import { empty, failed, loading } from "./parts/states.js";
import { current, link, redraw } from "./route.js";
import signIn from "./views/sign-in.js";

const VIEWS = {
  search: { title: "Search" },
  ask: { title: "Ask" },
  documents: { title: "Documents" },
  document: { title: "Document", under: "documents" },
  graph: { title: "Graph" },
  rows: { title: "Rows" },
  monitor: { title: "Monitor", admin: true },
  "dead-letters": { title: "Dead letters", admin: true },
};

const main = document.getElementById("view");
let drawing = new AbortController();

function begin(title) {
  drawing.abort();
  drawing = new AbortController();
  document.title = `${title} · Pagetrail`;
  return drawing.signal;
}

async function draw() {
  const { view = "", params } = current();
  if (!view) return location.replace(link("documents"));
  const known = Object.hasOwn(VIEWS, view);
  const signal = begin(known ? VIEWS[view].title : "Not found");
  const root = h("div.screen", loading());
  fill(main, root);
  try {
    const session = await get("/session", {}, signal);
    drawBar(VIEWS, view, session);
    if (!known) return fill(root, empty("There is no such page", "Choose one from the bar above."));
    if (VIEWS[view].admin && !session.admin) {
      return fill(
        root,
        empty("This needs an admin key", "Make one with ", h("code", "pagetrail keys add USER --admin")),
      );
    }
    await (await import(`./views/${view}.js`)).default(root, { params, session, signal });
  } catch (error) {
    if (!signal.aborted) fill(root, failed(error, redraw));
  }
}

addEventListener("hashchange", draw);
addEventListener("signedout", () => {
  const refused = Boolean(key.get());
  key.forget();
  begin("Sign in");
  drawBar(VIEWS, null, null);
  signIn(main, refused);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select, textarea")) return;
  event.preventDefault();
  const box = main.querySelector("input[type=search]");
  if (box) box.select();
  else location.hash = link("search");
});
// A file that misses the drop zone would otherwise replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
draw();
