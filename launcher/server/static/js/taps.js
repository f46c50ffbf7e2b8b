// Which taps count. All do, except the second half of a double tap, and one whose spot changed its
// meaning while the finger was on its way down.
//
// A control says what it means in `data-means`. `data-repeats` marks keys that people do tap twice,
// and `data-urgent` the one that is never doubted.

import { notify } from "./store.js";
import { t } from "./words.js";

const DOUBLE_TAP_MS = 400;
const SAME_SPOT_PX = 24;
const REACTION_MS = 400; // nobody sees a change and lands a finger on it sooner
const LONGEST_PRESS_MS = 2000;
let previous = { at: -Infinity };
let touchedAt = 0;
let layouts = []; // where the controls were before each recent change, oldest first

export function watchTaps(app) {
  const veto = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  const isHeldKey = (event) => event.repeat && event.target.matches("button");
  app.addEventListener("pointerdown", () => (touchedAt = performance.now()), true);
  app.addEventListener("click", (event) => counts(event) || veto(event), true);
  app.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && isHeldKey(event) && veto(event),
  );
}

/** Call before drawing a change that this phone's finger did not just make. */
export function rememberLayout() {
  const until = performance.now();
  const controls = [...document.querySelectorAll("[data-means]")]
    .filter((control) => !control.closest("[inert]"))
    .map((control) => ({ means: control.dataset.means, box: control.getBoundingClientRect() }));
  layouts = layouts.filter((layout) => until - layout.until < LONGEST_PRESS_MS);
  layouts.push({ until, controls });
}

/** Whether the last tap was in the lower half of this element. */
export function wasTappedLow(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return previous.y > (top + bottom) / 2;
}

function counts(event) {
  const control = event.target.closest("button, a, label, summary");
  const byKeyboard = event.detail === 0;
  if (!control || byKeyboard || control.matches("[data-urgent]")) return true;
  const repeats = control.matches("[data-repeats], label"); // a label passes its click on
  const tap = { x: event.clientX, y: event.clientY, at: performance.now(), repeats };
  if (isSecondHalf(tap)) return false;
  const aimedAt = meaningSeenAt(tap);
  if (aimedAt && aimedAt !== control.dataset.means) {
    notify(t("page.tap.moved-on"));
    return false;
  }
  [previous, layouts] = [tap, []];
  return true;
}

function isSecondHalf({ x, y, at, repeats }) {
  const isNear = Math.hypot(x - previous.x, y - previous.y) < SAME_SPOT_PX;
  return isNear && at - previous.at < DOUBLE_TAP_MS && !(repeats && previous.repeats);
}

function meaningSeenAt({ x, y }) {
  const seen = layouts.find(({ until }) => until > touchedAt - REACTION_MS);
  const isUnder = ({ box }) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  return seen?.controls.find(isUnder)?.means;
}
