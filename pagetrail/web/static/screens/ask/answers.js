// The answers that this tab has had. They are kept here, so that Back and a reload call no model.

import { keptStore } from "../../core/store.js";

const KEPT = 20;

/** Newest first. Each is {asked, at, answer}, where `asked` holds all in the address that decides the answer. */
export const answers = keptStore("answers", []);

export const askedIn = ({ collection = "default", user, as_of, where, q }) => ({ collection, user, as_of, where, q });

const isTo = (asked) => (kept) => JSON.stringify(kept.asked) === JSON.stringify(asked);

export const answerTo = (asked) => answers.get().find(isTo(asked));

export const forget = (asked) => answers.set(answers.get().filter((kept) => !isTo(asked)(kept)));

/** The questions that the model is working on. One goes on when the user leaves, and is there on their return. */
const underWay = new Map();

export function ask(api, asked) {
  async function fetchAnswer() {
    const response = await api.request("POST", "/ask", { query: { where: asked.where }, body: { question: asked.q } });
    const kept = { asked, at: 1000 * Date.now(), answer: await response.json() };
    answers.set([kept, ...answers.get()].slice(0, KEPT));
  }
  const key = JSON.stringify(asked);
  if (!underWay.has(key))
    underWay.set(
      key,
      fetchAnswer().finally(() => underWay.delete(key)),
    );
  return underWay.get(key);
}
