// The bar at the top: the views, the collection, the theme and who is signed in.

import { get, key } from "../api.js";
import { fill, h } from "../dom.js";
import { current, go, link, redraw } from "../route.js";
import { confirmed } from "./dialogs.js";

const THEME = "pagetrail.theme";
const root = document.documentElement;
root.dataset.theme = localStorage.getItem(THEME) ?? "";

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem(THEME, (root.dataset.theme = dark ? "light" : "dark"));
}

function collectionPicker(view) {
  const chosen = current().params.collection ?? "default";
  const select = h("select", { id: "collection", onchange }, h("option", chosen));
  const offer = ({ collections }) =>
    fill(
      select,
      [...new Set([...collections, chosen])].map((name) =>
        h("option", { value: name, selected: name === chosen }, name),
      ),
      h("option", { value: "" }, "New collection…"),
    );
  get("/collections").then(offer, () => offer({ collections: [] }));

  async function onchange() {
    if (select.value) return go(view, { collection: select.value });
    select.value = chosen;
    const name = h("input", { required: true, pattern: ".*\\S.*", maxlength: 60 });
    const body = [h("label.field", "Name", name), h("p.muted", "It comes into being with its first document.")];
    if (await confirmed("New collection", body, "Continue")) go("documents", { collection: name.value.trim() });
  }
  return h("div.picker", h("label", { for: "collection" }, "Collection"), select);
}

function signOut() {
  key.forget();
  redraw();
}

export function drawBar(views, view, session) {
  const here = views[view]?.under ?? view;
  const tab = ([name, { title, admin }]) =>
    h(admin ? "a.admin" : "a", { href: link(name), "aria-current": name === here && "page" }, title);
  const offered = Object.entries(views).filter(([, each]) => !each.under && (session?.admin || !each.admin));
  const bar = document.getElementById("bar");
  const hadFocus = bar.contains(document.activeElement);
  fill(
    bar,
    h("button.skip", { onclick: () => document.getElementById("view").focus() }, "Skip to content"),
    h("a.brand", { href: link("documents") }, h("img", { src: "static/icon.svg", alt: "" }), "Pagetrail"),
    session && h("nav", { "aria-label": "Views" }, offered.map(tab)),
    h(
      "div.tools",
      session && collectionPicker(here),
      h("button.quiet.theme", { onclick: switchTheme, "aria-label": "Switch between light and dark", title: "Theme" }),
      session?.keyed && h("button.quiet", { onclick: signOut }, `Sign out ${session.user}`),
    ),
  );
  if (hadFocus) bar.querySelector("[aria-current]")?.focus();
}
