// The simulator's panel, whose buttons stand in for the hardware's buttons, lid and tray.

import { simulatorProps } from "../commands.js";
import { h } from "../dom.js";
import { t } from "../messages.js";
import { shortName } from "../names.js";
import { playersOf } from "../store.js";

const FULL_TRAY_CARDS = 112;
const NAME_EM = 6;

export function simulator(state) {
  const [{ sim }, players] = [state, playersOf(state)];
  const control = (label, ...words) => h("button.button", simulatorProps(...words), label);
  const seatButton = (name) =>
    control(
      t("page.sim.seat-button", { player: shortName(name, players, NAME_EM) }),
      "press",
      name,
    );
  return h(
    "section.simulator",
    { "aria-label": t("page.sim.title") },
    h("p", h("b", t("page.sim.title")), " ", t("page.sim.tray", { count: sim.tray })),
    control(t("page.sim.press"), "press"),
    control(t("page.sim.hold"), "press", "--hold", 1.2),
    sim.lid_open
      ? control(t("page.sim.close-lid"), "lid", "close")
      : control(t("page.sim.open-lid"), "lid", "open"),
    sim.tray
      ? control(t("page.sim.empty"), "tray", 0)
      : control(t("page.sim.fill"), "tray", FULL_TRAY_CARDS),
    sim.jammed ? control(t("page.sim.clear"), "clear") : control(t("page.sim.jam"), "jam"),
    sim.sticking_out ? control(t("page.sim.take"), "take") : control(t("page.sim.stick"), "stick"),
    h("div.seat-buttons", players.map(seatButton)),
  );
}
