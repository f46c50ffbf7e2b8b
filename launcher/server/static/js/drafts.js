// Drafts are unfinished input on this phone. Each is dropped when the state stops matching what it
// `expected`.

import { matchesState } from "./expected.js";
import { loadSetting, saveSetting } from "./storage.js";
import { store, update } from "./store.js";

const STORAGE_KEY = "drafts";
const drafts = new Map(loadSetting(STORAGE_KEY, []));

export const draftOf = (key) => drafts.get(key)?.value;

export function setDraft(key, value, expected) {
  drafts.set(key, { value, expected });
  update();
}

/** Sets a draft that also survives a reload of the page. Its value must be plain JSON. */
export function setStoredDraft(key, value, expected) {
  drafts.set(key, { value, expected, isKept: true });
  saveStoredDrafts();
  update();
}

export function dropDraft(key) {
  forget(key);
  update();
}

/** Drops every draft that no longer matches the state, and the dock's question if it does not. */
export function dropOutdatedDrafts(state) {
  for (const [key, { expected }] of drafts) if (!matchesState(expected, state)) forget(key);
  if (store.question && !matchesState(store.question.expected, state)) store.question = null;
}

function forget(key) {
  const wasKept = drafts.get(key)?.isKept;
  drafts.delete(key);
  if (wasKept) saveStoredDrafts();
}

function saveStoredDrafts() {
  const kept = [...drafts].filter(([, { isKept }]) => isKept);
  saveSetting(STORAGE_KEY, kept);
}
