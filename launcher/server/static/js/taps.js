// Which taps count. All do, except the second half of a double tap, one whose spot changed its
// meaning while the finger was on its way down, and a quick one on a move that the last tap has
// brought up under itself.
//
// A control says what it means in `data-means`. `data-acts` marks those that make a move,
// `data-repeats` keys that people do tap twice, and `data-urgent` the one that is never doubted.

import { notify, store } from "./store.js";
import { t } from "./words.js";

const CONTROLS = "button, a, label, summary, [data-means]";
const SCROLLING = ".dock, .sheet, .simulator, .asked, .shell";
const DOUBLE_TAP_MS = 400;
const SECOND_TRY_MS = 1000; // somebody who doubts that a tap took has tried again by now
const SAME_SPOT_PX = 24;
const REACTION_MS = 400; // nobody sees a change and lands a finger on it sooner
const LONGEST_PRESS_MS = 2000;
let previous = { at: -Infinity };
let touchedAt = 0;
let layouts = []; // where the controls were before each recent change, oldest first

const meaningOf = (control) => control.dataset.means ?? "nothing to the table";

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
  const controls = [...document.querySelectorAll(CONTROLS)].filter(isLive).map((control) => ({
    means: meaningOf(control),
    boxes: [control, control.closest(SCROLLING)].map((one) => one.getBoundingClientRect()),
  }));
  layouts = layouts.filter((layout) => until - layout.until < LONGEST_PRESS_MS);
  layouts.push({ until, controls });
}

function isLive(control) {
  const isHidden = control.checkVisibility?.({ visibilityProperty: true }) === false;
  return !isHidden && !control.closest("[inert], :disabled");
}

/** Whether the last tap was in the lower half of this element. */
export function wasTappedLow(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return previous.y > (top + bottom) / 2;
}

function counts(event) {
  const control = event.target.closest(CONTROLS);
  const byKeyboard = event.detail === 0;
  if (!control || byKeyboard || control.matches("[data-urgent]")) return true;
  const tap = {
    x: event.clientX,
    y: event.clientY,
    at: performance.now(),
    means: meaningOf(control),
    turn: store.state?.turn && store.state.marks.turn, // the same card is another move next turn
    repeats: control.matches("[data-repeats], label"), // a label passes its click on
    acts: control.matches("[data-acts]"),
  };
  if (isSecondHalf(tap)) return false;
  const objection = objectionTo(tap);
  if (objection) notify(objection);
  else [previous, layouts] = [tap, []];
  return !objection;
}

function objectionTo(tap) {
  const isAnotherMove = tap.acts && (tap.means !== previous.means || tap.turn !== previous.turn);
  if (isAnotherMove && isOnLastSpot(tap, SECOND_TRY_MS)) return t("page.tap.too-soon");
  const aimedAt = meaningSeenAt(tap);
  return aimedAt && aimedAt !== tap.means && t("page.tap.moved-on");
}

function isSecondHalf(tap) {
  return isOnLastSpot(tap, DOUBLE_TAP_MS) && !(tap.repeats && previous.repeats);
}

function isOnLastSpot({ x, y, at }, withinMs) {
  return Math.hypot(x - previous.x, y - previous.y) < SAME_SPOT_PX && at - previous.at < withinMs;
}

/** Of controls that overlap, the last in the page is the one on top. */
function meaningSeenAt({ x, y }) {
  const seen = layouts.find(({ until }) => until > touchedAt - REACTION_MS);
  const isUnder = (box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  return seen?.controls.findLast(({ boxes }) => boxes.every(isUnder))?.means;
}
