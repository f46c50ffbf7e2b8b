// What a screen needs besides the state. It is fetched when first drawn, and again on a new
// connection, so a screen mends itself after being offline or being given a new token.

import { get } from "./connection.js";
import { h } from "./dom.js";
import { store, update } from "./store.js";
import { t } from "./words.js";

const RETRY_MS = 2000;
const answers = new Map();

export const forgetFetched = () => answers.clear();

/** `view(answer)`, or a line that says why not yet. */
export function fetched(path, query, view) {
  const key = JSON.stringify([path, query, store.connections]);
  if (!answers.has(key)) load(key, path, query);
  const answer = answers.get(key);
  return answer ? view(answer) : h("p.hint", null, t("page.loading"));
}

async function load(key, path, query) {
  answers.set(key, null);
  try {
    answers.set(key, await get(path, query));
  } catch {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    answers.delete(key);
  }
  update();
}
