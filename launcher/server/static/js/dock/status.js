// What the table is waiting for, and what just happened. Screen readers hear both.

import { sends } from "../commands.js";
import { h } from "../dom.js";
import { news } from "../phrases.js";
import { isHeld, store } from "../store.js";
import { t } from "../words.js";

export function status(state) {
  return h(
    "div.status",
    { role: "status", tabindex: 0 },
    toDo(state),
    h("p.prompt", null, headline(state)),
    state.can.last?.length > 0 && h("p.asks", null, t("page.status.who-last")),
    h("p.news", null, [news(state), ...state.questions].join(" ")),
    state.warnings.map((warning) => h("p.warning", null, warning)),
  );
}

/** The presses and draws that people owe, on a build that cannot make them. */
function toDo({ to_do, to_do_text }) {
  const done = h("button.button", sends(["done"], { to_do }), t("page.put-back.done"));
  return (
    to_do_text.length > 0 &&
    h(
      "div.to-do",
      null,
      h("p.asks.task", null, to_do_text.join(" ")),
      store.screen !== "tv" && done,
    )
  );
}

function headline(state) {
  const { phase, can, prompt, fault } = state;
  if (state.fault_is_play) return t("page.status.turn-it");
  if (isHeld(state) || fault === "stopped") return t("page.status.held");
  if (phase === "idle") return t("page.status.idle");
  if (store.screen === "tv") return prompt;
  if (phase === "score" && !state.owes) return t("page.status.scoring");
  if (state.paused) return prompt;
  if (phase === "discard") return `${prompt} ${t("page.status.top-card")}`;
  if (can.draw.length && !fault && !store.question) return t("page.status.tap-to-draw");
  return phase === "play" && can.hit.length && !fault && !store.question
    ? t("page.status.tap-to-hit")
    : prompt;
}
