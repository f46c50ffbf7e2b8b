// What each kind of tap took for granted. The daemon refuses the command if that is no longer so,
// and for no other change: two phones can work at once.

import { entryOf } from "./store.js";

const mark = (name) => (state) => ({ marks: { [name]: state.marks[name] } });

export const sameGame = mark("game");
export const sameRound = mark("round");
export const sameUndo = mark("entry");
export const sameTurn = (state) => ({ ...mark("turn")(state), phase: state.phase });
export const sameFault = ({ fault, held }) => ({ fault, held });
export const sameChairs = (state) => ({ ...sameGame(state), chairs: state.chairs });

export const sameDeal = (state) => ({ ...sameRound(state), deal_to: state.deal_to });

export function samePress(state) {
  const { owes, fault, turn, facing } = state;
  return { ...sameTurn(state), owes, fault, ...(turn || owes ? {} : { facing }) };
}

/** One player's entry in `hands`, `scores` or `entered`. */
export function sameEntry(state, field, name) {
  return { ...sameRound(state), [field]: { [name]: entryOf(state[field], name) } };
}

/** While cards fly, a hand is changing by itself. */
export function sameHand(state, name) {
  return state.busy ? sameRound(state) : sameEntry(state, "hands", name);
}

/** The daemon's own test: objects match by the keys given, and anything else must be equal. */
export function holds(expected, actual) {
  if (expected === null || typeof expected !== "object" || Array.isArray(expected)) {
    return JSON.stringify(expected) === JSON.stringify(actual);
  }
  const matches = ([key, part]) => holds(part, entryOf(actual, key));
  return actual !== null && Object.entries(expected).every(matches);
}
