// The machine in the middle.

import { h } from "../dom.js";
import { playersOf } from "../store.js";
import { t } from "../words.js";
import { screenBearing } from "./geometry.js";

let shown = { angle: null, bearing: 180 };

/** Of the bearings that look alike, the one reached by turning the way that the machine does. */
function unwound(bearing, angle) {
  const expected = shown.bearing + (angle ?? 0) - (shown.angle ?? angle ?? 0);
  shown = { angle, bearing: bearing + 360 * Math.round((expected - bearing) / 360) };
  return shown.bearing;
}

export function launcher(state, places) {
  // With no turntable, people point it at whoever is getting cards.
  const byHand = state.seats[playersOf(state).indexOf(state.last?.did.at(-1)?.player)]?.angle;
  const angle = state.angle ?? byHand ?? shown.angle ?? 0;
  const bearing = unwound(screenBearing(angle, state.seats, places), angle);
  const stuck = state.fault === "card-in-slot" && state.fault_persists;
  return h(
    "div.launcher",
    {
      role: "img",
      "aria-label": state.facing
        ? t("page.table.faces", { player: state.facing })
        : t("page.table.launcher"),
      class: [
        state.busy && "busy",
        state.fault && !state.fault_is_play && "at-fault",
        state.fault === "lid-open" && state.fault_persists && "open",
      ],
      vars: { bearing: `${bearing}deg` },
    },
    h("div.beam"),
    h("div.platter"),
    h(
      "div.body",
      null,
      h("div.slot", null, stuck && h("span.card-back")),
      h("div.lid"),
      h("div.knob"),
    ),
  );
}
