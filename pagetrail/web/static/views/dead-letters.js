import { download, get, path, post, remove } from "../api.js";
import { arrowKeys, choose, fill, h, words } from "../dom.js";
import { bytes, time } from "../format.js";
import { pageHead } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { action, badge, empty, growing, load, toast } from "../parts/states.js";
import { go, remember } from "../route.js";

async function opened(id, signal) {
  const route = path`/dead-letters/${id}`;
  const letter = await get(route, {}, signal);
  const owner = letter.metadata;

  async function replay() {
    await post(`${route}/replay`);
    toast("Replayed. If it fails again, it comes back as a new letter.");
    go("dead-letters");
  }
  async function discard() {
    if (
      !(await confirmed(
        "Discard this letter?",
        h("p", "Its payload is deleted, and cannot be replayed."),
        "Discard",
        "danger",
      ))
    )
      return;
    await remove(route);
    go("dead-letters");
  }
  const facts = [
    ["Stage", letter.stage],
    ["Time", time(letter.at)],
    [
      "Topic",
      letter.partition == null
        ? letter.topic
        : `${letter.topic}, partition ${letter.partition}, offset ${letter.offset}`,
    ],
    ...(owner
      ? [
          ["Document", owner.id],
          ["Owner", `${owner.user}, in ${owner.collection}`],
          ["Run", owner.run_id],
        ]
      : []),
    ...Object.entries(letter.headers).map(([name, value]) => [`Header ${name}`, value]),
  ];
  return [
    words("h2", letter.reason),
    h(
      "div.buttons",
      h("button.primary", { onclick: action(replay) }, "Replay"),
      h("button", { onclick: action(() => download(`${route}/payload`)) }, "Download payload"),
      h("button", { onclick: action(discard) }, "Discard"),
    ),
    h(
      "dl",
      facts.map(([name, value]) => [words("dt", name), words("dd", value)]),
    ),
    h("h3", `Payload: ${letter.record ? `a ${letter.record} record, ` : ""}${bytes(letter.size)}`),
    words("pre", { tabindex: 0 }, letter.preview),
  ];
}

export default async function deadLetters(root, { params, signal }) {
  const [list, detail] = [arrowKeys(h("div.results"), ".hit"), h("section.card.letter")];
  function item(letter) {
    const onclick = () => {
      choose(list, button);
      remember({ id: letter.id });
      load(detail, () => opened(letter.id, signal));
    };
    const button = h(
      "button.hit",
      { onclick, "aria-current": letter.id === params.id && "true" },
      h(
        "span.top",
        badge("bad", letter.stage),
        words("strong", letter.metadata?.id ?? letter.topic),
        h("span.muted.whole", time(letter.at)),
      ),
      words("span.excerpt", letter.reason),
    );
    return button;
  }
  async function page(after) {
    const found = await get("/dead-letters", { after }, signal);
    return { items: found.dead_letters.map(item), next: found.next };
  }
  const letters = await growing(list, page, null);
  const none = empty("No dead letters", "A message that cannot be processed is kept here, with its reason.");
  const head = pageHead("Dead letters", "Messages that failed for good, of all users");
  fill(root, h("div.page", head, letters ? h("div.letters", h("div", letters), detail) : none));
  if (letters && params.id) await load(detail, () => opened(params.id, signal));
  else list.querySelector(".hit")?.click();
}
