// Teaching the Launcher where the chairs are, by nudging it.

import { does, send } from "../commands.js";
import { h } from "../dom.js";
import { colorOf, notify, update } from "../store.js";
import { t } from "../words.js";
import { chairPicture } from "./chairs.js";
import { FEWEST_PLAYERS, MOST_PLAYERS, stepper } from "./fields.js";

const NUDGES_DEG = [-10, -2, 2, 10];
const USUAL_CHAIRS = 4;
const CIRCLE_DEG = 360;
let angles; // as nudged so far
let chosen;

function open() {
  [angles, chosen] = [null, null];
}

const furthest = ({ reach }) => Math.min(Math.floor(reach), CIRCLE_DEG - 1);

function spreadEvenly(state, chairs) {
  const step = Math.min(CIRCLE_DEG / chairs, furthest(state) / (chairs - 1));
  return Array.from({ length: chairs }, (_, place) => Math.round(place * step));
}

function view(state) {
  const saved = state.calibrated_chairs;
  const inUse = saved.length ? saved : state.chairs.map(({ angle }) => Math.round(angle));
  angles ??= inUse.length ? [...inUse] : spreadEvenly(state, USUAL_CHAIRS);
  const face = (place) => {
    chosen = place;
    update();
    send(["aim", "--angle", angles[place]]);
  };
  const nudge = (by) => {
    const onclick = () => {
      const wanted = Math.round(angles[chosen] + by);
      const wraps = state.reach >= CIRCLE_DEG;
      angles[chosen] = wraps
        ? (wanted + CIRCLE_DEG) % CIRCLE_DEG
        : Math.max(0, Math.min(wanted, furthest(state)));
      face(chosen);
    };
    const degrees = Math.abs(by);
    const label =
      by > 0 ? t("page.aim.clockwise", { degrees }) : t("page.aim.anticlockwise", { degrees });
    const props = { onclick, "aria-label": label, disabled: chosen === null, "data-repeats": true };
    return h("button.button", props, `${by > 0 ? "↻" : "↺"} ${degrees}°`);
  };
  const chair = (angle, place) => {
    const player = state.chairs.length === angles.length ? state.chairs[place].player : null;
    return {
      number: place + 1,
      player,
      color: colorOf(state, player),
      note: `${Math.round(angle)}°`,
    };
  };
  const onChange = (chairs) => {
    [angles, chosen] = [chairs === inUse.length ? [...inUse] : spreadEvenly(state, chairs), null];
    update();
  };
  const save = async () => {
    if (await send(["chairs", ...angles], { calibrated_chairs: saved }))
      notify(t("page.aim.saved"));
  };
  const label = t("page.aim.chairs");
  const middle = chosen === null ? t("page.aim.tap") : t("page.aim.nudge");
  return [
    h(
      "div.counter",
      null,
      h("b", null, label),
      stepper(angles.length, { label, least: FEWEST_PLAYERS, most: MOST_PLAYERS, onChange }),
    ),
    chairPicture(angles.map(chair), { chosen, onTap: face, middle }),
    h("div.pair.nudges", null, NUDGES_DEG.map(nudge)),
    h(
      "button.button.primary",
      { ...does("chairs", save), disabled: String(angles) === String(saved) },
      t("page.aim.save"),
    ),
  ];
}

export const aimScreen = { title: () => t("page.aim.title"), open, view };
