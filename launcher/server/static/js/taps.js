// Guards against accidental taps. Three kinds are ignored:
// - the second tap of a double tap;
// - a tap on a control that changed while the finger was on its way down;
// - a quick tap on a game move that the previous tap has just put under the finger.
//
// Controls are described by attributes. `data-meaning` says what the control does, and
// `data-is-move` marks one that makes a game move. `data-repeats` marks keys that people tap twice
// on purpose. `data-urgent` marks Stop, which is never ignored.

import { t } from "./messages.js";
import { notify, store } from "./store.js";

const CONTROLS = "button, a, label, summary, [data-meaning]";
const SCROLLING = ".dock, .sheet, .simulator, .table-question, .shell";
const DOUBLE_TAP_MS = 400;
// Somebody who thinks that a tap was missed tries again within this time.
const SECOND_TRY_MS = 1000;
const SAME_SPOT_PX = 24;
const REACTION_MS = 400; // Nobody can see a change and tap it faster than this.
const LONGEST_PRESS_MS = 2000;
let lastTap = { at: -Infinity };
let touchedAt = 0;
let layouts = []; // These are the controls' positions before each recent change, oldest first.

const meaningOf = (control) => control.dataset.meaning ?? "unlabelled";

export function watchTaps(app) {
  const ignore = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  const isHeldKey = (event) => event.repeat && event.target.matches("button");
  app.addEventListener("pointerdown", () => (touchedAt = performance.now()), true);
  app.addEventListener("click", (event) => shouldAcceptTap(event) || ignore(event), true);
  app.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && isHeldKey(event) && ignore(event),
  );
}

/** Records where the controls are. Call it before drawing a change that no tap here caused. */
export function rememberLayout() {
  const until = performance.now();
  const controls = [...document.querySelectorAll(CONTROLS)]
    .filter(isTappable)
    .map((control) => ({
      meaning: meaningOf(control),
      boxes: [control, control.closest(SCROLLING)].map((one) => one.getBoundingClientRect()),
    }));
  layouts = layouts.filter((layout) => until - layout.until < LONGEST_PRESS_MS);
  layouts.push({ until, controls });
}

function isTappable(control) {
  const isHidden = control.checkVisibility?.({ visibilityProperty: true }) === false;
  return !isHidden && !control.closest("[inert], :disabled");
}

/** Whether the last tap was in the lower half of this element. */
export function wasTappedLow(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return lastTap.y > (top + bottom) / 2;
}

function shouldAcceptTap(event) {
  const control = event.target.closest(CONTROLS);
  const byKeyboard = event.detail === 0;
  if (!control || byKeyboard || control.matches("[data-urgent]")) return true;
  const tap = {
    x: event.clientX,
    y: event.clientY,
    at: performance.now(),
    meaning: meaningOf(control),
    // On the next turn, the same card is a different move.
    turn: store.state?.turn && store.state.marks.turn,
    repeats: control.matches("[data-repeats], label"), // A label repeats its click on its input.
    isMove: control.matches("[data-is-move]"),
  };
  if (isDoubleTap(tap)) return false;
  const reason = reasonToIgnore(tap);
  if (reason) notify(reason);
  else [lastTap, layouts] = [tap, []];
  return !reason;
}

function reasonToIgnore(tap) {
  const isAnotherMove =
    tap.isMove && (tap.meaning !== lastTap.meaning || tap.turn !== lastTap.turn);
  if (isAnotherMove && isOnLastSpot(tap, SECOND_TRY_MS)) return t("page.tap.too-soon");
  const aimedAt = meaningSeenAt(tap);
  return aimedAt && aimedAt !== tap.meaning && t("page.tap.moved-on");
}

function isDoubleTap(tap) {
  return isOnLastSpot(tap, DOUBLE_TAP_MS) && !(tap.repeats && lastTap.repeats);
}

function isOnLastSpot({ x, y, at }, withinMs) {
  return Math.hypot(x - lastTap.x, y - lastTap.y) < SAME_SPOT_PX && at - lastTap.at < withinMs;
}

/**
 * Returns the meaning of the control that the player saw at this spot, if the page has changed
 * since. Where controls overlap, the last in the page is on top.
 */
function meaningSeenAt({ x, y }) {
  const seen = layouts.find(({ until }) => until > touchedAt - REACTION_MS);
  const isUnder = (box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  return seen?.controls.findLast(({ boxes }) => boxes.every(isUnder))?.meaning;
}
