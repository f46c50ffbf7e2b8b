// The screen for setting the chairs' angles, by nudging the Launcher until it faces each.

import { actionProps, send } from "../commands.js";
import { h } from "../dom.js";
import { sameGame } from "../expected.js";
import { t } from "../messages.js";
import { colorOf, notify, update } from "../store.js";
import { chairPicture, placesOf } from "./chairs.js";
import { MAX_PLAYERS, MIN_PLAYERS, stepper } from "./fields.js";

const NUDGES_DEG = [-10, -2, 2, 10];
const DEFAULT_CHAIRS = 4;
const CIRCLE_DEG = 360;

// The places being edited, clockwise: the chairs, and any players who sit between chairs. Each is
// `{angle, player, isChair}`. Its `was` and `wasChair` hold the values from before any edit.
let places;
let loadedFrom; // This is the seating that `places` was read from.
let chosen;
let isSaving = false;

function open() {
  loadedFrom = null;
}

const maxAngle = ({ reach }) => Math.min(Math.floor(reach), CIRCLE_DEG - 1);
const chairsAmong = (all) => all.filter(({ isChair }) => isChair);
const anglesOf = (all) => all.map(({ angle }) => angle);
const newChair = (angle) => ({ angle, player: null, isChair: true, wasChair: false });

function spreadEvenly(state, chairs) {
  const step = Math.min(CIRCLE_DEG / chairs, maxAngle(state) / (chairs - 1));
  return Array.from({ length: chairs }, (_, place) => newChair(Math.round(place * step)));
}

/**
 * Reads the places from the game if one is on, because a game with more players than calibrated
 * chairs has chairs of its own. Otherwise it reads the calibrated chairs.
 */
function placesAt(state) {
  const aimed = state.calibrated_chairs.map((angle, place) => ({ angle, number: place + 1 }));
  const inUse = state.chairs.length ? placesOf(state) : aimed;
  if (!inUse.length) return spreadEvenly(state, DEFAULT_CHAIRS);
  return inUse.map(({ angle, player = null, number }) => {
    const isChair = number !== null;
    return { angle, player, isChair, was: angle, wasChair: isChair };
  });
}

/** Adds a chair for a player who has none, or else in the widest gap that the Launcher can face. */
function addChair(state) {
  const withoutChair = [chosen, ...places].find((place) => place && !place.isChair);
  if (withoutChair) {
    withoutChair.isChair = true;
    return withoutChair;
  }
  const gaps = places.map(({ angle }, place) => {
    const next = places[(place + 1) % places.length];
    const toNext = (next.angle - angle + CIRCLE_DEG) % CIRCLE_DEG;
    const width = state.reach < CIRCLE_DEG ? Math.min(toNext, maxAngle(state) - angle) : toNext;
    return { place, width, middle: Math.round(angle + width / 2) % CIRCLE_DEG };
  });
  const widest = gaps.reduce((best, gap) => (gap.width >= best.width ? gap : best));
  const chair = newChair(widest.middle);
  places.splice(widest.place + 1, 0, chair);
  return chair;
}

/**
 * Removes the chosen chair, or else the last free one. A player who sat in it keeps their angle.
 */
function removeChair() {
  const chairs = chairsAmong(places);
  const lastFree = chairs.findLast(({ player }) => !player);
  const chair = chosen?.isChair ? chosen : (lastFree ?? chairs.at(-1));
  if (chair.player) chair.isChair = false;
  else places.splice(places.indexOf(chair), 1);
}

function setChairCount(state, count) {
  const chairs = chairsAmong(places);
  // Until a chair is aimed or used, the angles are only a guess, so they are spread evenly again.
  const isAGuess = places.every((place) => place.was === undefined && !place.isNudged);
  if (isAGuess) {
    [places, chosen] = [spreadEvenly(state, count), null];
  } else if (count > chairs.length) {
    chosen = addChair(state);
  } else {
    removeChair();
    chosen = null;
  }
  update();
}

/**
 * Returns the commands that save the changes. One list of angles cannot say which chair is new and
 * which has only moved, so separate commands remove, move and add chairs.
 */
function saveCommands(state) {
  const chairs = chairsAmong(places);
  const kept = chairs.filter(({ wasChair }) => wasChair);
  const hasMoved = ({ angle, was }) => angle !== was;
  const chairsCommand = (angles) => angles.length >= MIN_PLAYERS && ["chairs", ...angles];
  const movedAlone = places.filter((one) => one.player && !kept.includes(one) && hasMoved(one));
  const lines = [
    kept.length < chairsAmong(placesAt(state)).length && chairsCommand(kept.map(({ was }) => was)),
    kept.some(hasMoved) && chairsCommand(anglesOf(kept)),
    ...movedAlone.map(({ player, angle }) => ["move", player, "--angle", angle]),
    kept.length < chairs.length && chairsCommand(anglesOf(chairs)),
  ].filter(Boolean);
  // Even with no edits, a game's own chairs can be saved for later games.
  const isUnsaved = String(anglesOf(chairs)) !== String(state.calibrated_chairs);
  return !lines.length && isUnsaved ? [chairsCommand(anglesOf(chairs))] : lines;
}

async function save(state) {
  isSaving = true;
  let result = { state };
  for (const line of saveCommands(state)) {
    const { calibrated_chairs } = result.state;
    result = await send(line, { ...sameGame(state), calibrated_chairs });
    if (!result) break;
  }
  isSaving = false;
  if (result) notify(t("page.aim.saved"));
  else update();
}

function aimAt(place) {
  chosen = place;
  update();
  send(["aim", "--angle", place.angle]);
}

function nudgeButton(state, by) {
  const onclick = () => {
    const wanted = Math.round(chosen.angle + by);
    const wraps = state.reach >= CIRCLE_DEG;
    chosen.isNudged = true;
    chosen.angle = wraps
      ? (wanted + CIRCLE_DEG) % CIRCLE_DEG
      : Math.max(0, Math.min(wanted, maxAngle(state)));
    aimAt(chosen);
  };
  const degrees = Math.abs(by);
  const label =
    by > 0 ? t("page.aim.clockwise", { degrees }) : t("page.aim.anticlockwise", { degrees });
  const props = { onclick, "aria-label": label, disabled: !chosen, "data-repeats": true };
  return h("button.button", props, `${by > 0 ? "↻" : "↺"} ${degrees}°`);
}

function view(state) {
  const table = JSON.stringify([state.calibrated_chairs, placesOf(state)]);
  if (table !== loadedFrom && !isSaving)
    [places, loadedFrom, chosen] = [placesAt(state), table, null];
  const chairs = chairsAmong(places);
  const pictured = (place) => ({
    number: place.isChair ? chairs.indexOf(place) + 1 : null,
    player: place.player,
    color: colorOf(state, place.player),
    note: `${Math.round(place.angle)}°`,
  });
  const label = t("page.aim.chairs");
  const onChange = (count) => setChairCount(state, count);
  return [
    h(
      "div.counter",
      h("b", label),
      stepper(chairs.length, { label, least: MIN_PLAYERS, most: MAX_PLAYERS, onChange }),
    ),
    chairPicture(places.map(pictured), {
      chosen: places.indexOf(chosen),
      onTap: (place) => aimAt(places[place]),
      middle: chosen ? t("page.aim.nudge") : t("page.aim.tap"),
    }),
    h(
      "div.pair.nudges",
      NUDGES_DEG.map((by) => nudgeButton(state, by)),
    ),
    h(
      "button.button.primary",
      {
        ...actionProps("chairs", () => save(state)),
        disabled: isSaving || !saveCommands(state).length,
      },
      t("page.aim.save"),
    ),
  ];
}

export const aimScreen = { title: () => t("page.aim.title"), open, view };
