// Entries that are half made on this phone. Each lasts only while what it was begun on still holds.

import { holds } from "./expected.js";
import { store, update } from "./store.js";

const drafts = new Map();

export const draftOf = (key) => drafts.get(key)?.value;

export function setDraft(key, value, expected) {
  drafts.set(key, { value, expected });
  update();
}

export function dropDraft(key) {
  drafts.delete(key);
  update();
}

/** The question in the dock is a draft too. */
export function dropOutdated(state) {
  for (const [key, { expected }] of drafts) if (!holds(expected, state)) drafts.delete(key);
  if (store.question && !holds(store.question.expected, state)) store.question = null;
}
