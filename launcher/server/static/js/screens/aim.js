// Teaching the Launcher where the chairs are, by nudging it.

import { does, send } from "../commands.js";
import { h } from "../dom.js";
import { sameGame } from "../expected.js";
import { colorOf, notify, update } from "../store.js";
import { t } from "../words.js";
import { chairPicture, placesOf } from "./chairs.js";
import { FEWEST_PLAYERS, MOST_PLAYERS, stepper } from "./fields.js";

const NUDGES_DEG = [-10, -2, 2, 10];
const USUAL_CHAIRS = 4;
const CIRCLE_DEG = 360;

// The chairs, and the players who sit between them, clockwise. Each is `{angle, player, isChair}`,
// with the angle that it `was` at, and whether it `wasChair`, before anything was changed here.
let places;
let begunAt; // the table that `places` were read from
let chosen;
let isSaving = false;

function open() {
  begunAt = null;
}

const furthest = ({ reach }) => Math.min(Math.floor(reach), CIRCLE_DEG - 1);
const chairsAmong = (all) => all.filter(({ isChair }) => isChair);
const anglesOf = (all) => all.map(({ angle }) => angle);
const newChair = (angle) => ({ angle, player: null, isChair: true, wasChair: false });

function spreadEvenly(state, chairs) {
  const step = Math.min(CIRCLE_DEG / chairs, furthest(state) / (chairs - 1));
  return Array.from({ length: chairs }, (_, place) => newChair(Math.round(place * step)));
}

/** A game's chairs come first: with more players than aimed chairs, it has others of its own. */
function placesAt(state) {
  const aimed = state.calibrated_chairs.map((angle, place) => ({ angle, number: place + 1 }));
  const inUse = state.chairs.length ? placesOf(state) : aimed;
  if (!inUse.length) return spreadEvenly(state, USUAL_CHAIRS);
  return inUse.map(({ angle, player = null, number }) => {
    const isChair = number !== null;
    return { angle, player, isChair, was: angle, wasChair: isChair };
  });
}

/** It goes to somebody who has none, or else into the widest gap that the Launcher can face. */
function addChair(state) {
  const standing = [chosen, ...places].find((place) => place && !place.isChair);
  if (standing) {
    standing.isChair = true;
    return standing;
  }
  const gaps = places.map(({ angle }, place) => {
    const next = places[(place + 1) % places.length];
    const toNext = (next.angle - angle + CIRCLE_DEG) % CIRCLE_DEG;
    const width = state.reach < CIRCLE_DEG ? Math.min(toNext, furthest(state) - angle) : toNext;
    return { place, width, middle: Math.round(angle + width / 2) % CIRCLE_DEG };
  });
  const widest = gaps.reduce((best, gap) => (gap.width >= best.width ? gap : best));
  const chair = newChair(widest.middle);
  places.splice(widest.place + 1, 0, chair);
  return chair;
}

/** The chosen one, or else the last that is free. Whoever sat in it stays where they are. */
function removeChair() {
  const chairs = chairsAmong(places);
  const lastFree = chairs.findLast(({ player }) => !player);
  const chair = chosen?.isChair ? chosen : (lastFree ?? chairs.at(-1));
  if (chair.player) chair.isChair = false;
  else places.splice(places.indexOf(chair), 1);
}

function setChairCount(state, count) {
  const chairs = chairsAmong(places);
  // Until anything is aimed at or sat in, the chairs are only a guess, and an even one is best.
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
 * The commands that save the changes. One list of angles cannot say which chair is new and which
 * has only moved, so chairs are removed, moved and added by separate commands.
 */
function commands(state) {
  const chairs = chairsAmong(places);
  const kept = chairs.filter(({ wasChair }) => wasChair);
  const hasMoved = ({ angle, was }) => angle !== was;
  const placing = (angles) => angles.length >= FEWEST_PLAYERS && ["chairs", ...angles];
  const movedAlone = places.filter((one) => one.player && !kept.includes(one) && hasMoved(one));
  const lines = [
    kept.length < chairsAmong(placesAt(state)).length && placing(kept.map(({ was }) => was)),
    kept.some(hasMoved) && placing(anglesOf(kept)),
    ...movedAlone.map(({ player, angle }) => ["move", player, "--angle", angle]),
    kept.length < chairs.length && placing(anglesOf(chairs)),
  ].filter(Boolean);
  // A game's own chairs can be saved as they are, for the games after it.
  const isUnsaved = String(anglesOf(chairs)) !== String(state.calibrated_chairs);
  return !lines.length && isUnsaved ? [placing(anglesOf(chairs))] : lines;
}

async function save(state) {
  isSaving = true;
  let result = { state };
  for (const line of commands(state)) {
    const { calibrated_chairs } = result.state;
    result = await send(line, { ...sameGame(state), calibrated_chairs });
    if (!result) break;
  }
  isSaving = false;
  if (result) notify(t("page.aim.saved"));
  else update();
}

function face(place) {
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
      : Math.max(0, Math.min(wanted, furthest(state)));
    face(chosen);
  };
  const degrees = Math.abs(by);
  const label =
    by > 0 ? t("page.aim.clockwise", { degrees }) : t("page.aim.anticlockwise", { degrees });
  const props = { onclick, "aria-label": label, disabled: !chosen, "data-repeats": true };
  return h("button.button", props, `${by > 0 ? "↻" : "↺"} ${degrees}°`);
}

function view(state) {
  const table = JSON.stringify([state.calibrated_chairs, placesOf(state)]);
  if (table !== begunAt && !isSaving) [places, begunAt, chosen] = [placesAt(state), table, null];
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
      null,
      h("b", null, label),
      stepper(chairs.length, { label, least: FEWEST_PLAYERS, most: MOST_PLAYERS, onChange }),
    ),
    chairPicture(places.map(pictured), {
      chosen: places.indexOf(chosen),
      onTap: (place) => face(places[place]),
      middle: chosen ? t("page.aim.nudge") : t("page.aim.tap"),
    }),
    h(
      "div.pair.nudges",
      null,
      NUDGES_DEG.map((by) => nudgeButton(state, by)),
    ),
    h(
      "button.button.primary",
      { ...does("chairs", () => save(state)), disabled: isSaving || !commands(state).length },
      t("page.aim.save"),
    ),
  ];
}

export const aimScreen = { title: () => t("page.aim.title"), open, view };
