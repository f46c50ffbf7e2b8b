// Entries that are half made on this phone. Each lasts only while what it was begun on still holds.

import { holds } from "./expected.js";
import { recall, remember } from "./prefs.js";
import { store, update } from "./store.js";

const STORED = "drafts";
const drafts = new Map(recall(STORED, []));

export const draftOf = (key) => drafts.get(key)?.value;

export function setDraft(key, value, expected) {
  drafts.set(key, { value, expected });
  update();
}

/** Sets a draft that also survives a reload of the page. Its value must be plain JSON. */
export function keepDraft(key, value, expected) {
  drafts.set(key, { value, expected, isKept: true });
  storeKept();
  update();
}

export function dropDraft(key) {
  forget(key);
  update();
}

/** The question in the dock is a draft too. */
export function dropOutdated(state) {
  for (const [key, { expected }] of drafts) if (!holds(expected, state)) forget(key);
  if (store.question && !holds(store.question.expected, state)) store.question = null;
}

function forget(key) {
  const wasKept = drafts.get(key)?.isKept;
  drafts.delete(key);
  if (wasKept) storeKept();
}

function storeKept() {
  const kept = [...drafts].filter(([, { isKept }]) => isKept);
  remember(STORED, kept);
}
