// The status area says what the game is waiting for and what just happened. Screen readers announce
// both.

import { commandProps } from "../commands.js";
import { h } from "../dom.js";
import { t } from "../messages.js";
import { news } from "../phrases.js";
import { isHeld, store, update } from "../store.js";
import { rememberLayout } from "../taps.js";

const DIALOGUE = ["announced", "asked", "answered"];

/** Keeps an announcement on show until the next one, or until something happens in the game. */
export function noteAnnouncement({ type, text }) {
  const isNew = type === "announced" && text;
  if (isNew || (store.announcement && !DIALOGUE.includes(type))) {
    rememberLayout();
    update({ announcement: isNew ? text : null });
  }
}

export function status(state, seat) {
  const { announcement } = store;
  const hasBanner = announcement === state.camera?.problem;
  return h(
    "div.status",
    { role: "status", tabindex: 0 },
    manualTasks(state),
    announcement && !hasBanner && h("p.instruction.announcement", announcement),
    h("p.prompt", promptText(state, seat)),
    state.can.last?.length > 0 && h("p.instruction", t("page.status.who-last")),
    h("p.news", [news(state), ...state.questions].join(" ")),
    state.warnings.map((warning) => h("p.warning", warning)),
  );
}

/** Lists the presses and draws that players must make by hand, because this build cannot. */
function manualTasks({ to_do, to_do_text }) {
  const done = h("button.button", commandProps(["done"], { to_do }), t("page.put-back.done"));
  return (
    to_do_text.length > 0 &&
    h("div.to-do", h("p.instruction.task", to_do_text.join(" ")), store.screen !== "tv" && done)
  );
}

function promptText(state, seat) {
  const { phase, can, prompt, fault } = state;
  if (state.fault_is_play) return t("page.status.turn-it");
  if (isHeld(state) || fault === "stopped") return t("page.status.held");
  if (phase === "idle") return t("page.status.idle");
  if (store.screen === "tv") return prompt;
  if (phase === "score" && !state.owes) return t("page.status.scoring");
  if (state.paused) return prompt;
  if (phase === "discard") return `${prompt} ${t("page.status.top-card")}`;
  if (seat) return prompt; // The hints below are about tapping seats, which are not shown.
  if (can.draw.length && !fault && !store.question) return t("page.status.tap-to-draw");
  return phase === "play" && can.hit.length && !fault && !store.question
    ? t("page.status.tap-to-hit")
    : prompt;
}
