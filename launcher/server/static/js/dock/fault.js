// The fault panel. It says what is wrong and who is waiting for cards, and has buttons to recover.

import { commandProps, moveProps, send, simulatorProps } from "../commands.js";
import { h } from "../dom.js";
import { sameFault, sameGame } from "../expected.js";
import { icon } from "../icons.js";
import { formatList, t } from "../messages.js";
import { groupedByAmount } from "../phrases.js";
import { isHeld, lastEvent, notify } from "../store.js";

const CLEAR_BY_THEMSELVES = ["lid-open", "card-in-slot", "disconnected"];
const ADVICE_NAMES_PLAYERS = ["out-of-reach", "not-exact"];

export function faultPanel(state) {
  // With no servo, every penalty waits like this until somebody turns the Launcher. The big button
  // resumes it. The number of cards is not shown, because that would spoil the surprise.
  if (state.fault_is_play) {
    return h("div.fault.needs-turning", h("p", { role: "alert" }, icon("again"), state.advice));
  }
  return h(
    "div.fault",
    h("p", { role: "alert" }, icon("warning"), state.advice),
    !ADVICE_NAMES_PLAYERS.includes(state.fault) && heldFor(state),
    state.sim && h("div.fault-actions.simulated", simulatorActions(state.sim)),
    h("div.fault-actions", faultActions(state)),
  );
}

function amountOf(state, count) {
  return state.exact || state.by_hand ? t("cards", { count }) : t("hits", { count });
}

function heldFor(state) {
  const players = Object.keys(state.held_for);
  if (state.held_is_secret) {
    const names = formatList(players);
    return names && h("p.held", t("page.fault.secret", { names }));
  }
  const share = ([names, count]) => {
    const amount = amountOf(state, count);
    return names.length > 1
      ? t("page.fault.each", { amount, names: formatList(names) })
      : t("page.fault.one", { amount, player: names[0] });
  };
  const shares = groupedByAmount(state.held_for).map(share);
  return shares.length > 0 && h("p.held", t("page.fault.held", { shares: shares.join("; ") }));
}

const actionButton = (label, props, isPrimary) =>
  h("button.button", { ...props, class: isPrimary && "primary" }, label);

function simulatorActions(sim) {
  return [
    sim.lid_open && actionButton(t("page.sim.close-lid"), simulatorProps("lid", "close"), true),
    sim.sticking_out && actionButton(t("page.sim.take"), simulatorProps("take"), true),
    sim.jammed && actionButton(t("page.sim.clear"), simulatorProps("clear")),
  ];
}

/** The size of a hit is revealed only after this tap, when players need it to draw by hand. */
function drawByHandButton(state) {
  const draw = async () => {
    const result = await send(["resume", "--by-hand"], sameFault(state));
    const draws = result?.events.filter(({ type }) => type === "drawn-by-hand");
    if (draws?.length) notify(draws.map(({ text }) => text).join(" "));
  };
  return actionButton(t("page.fault.draw"), moveProps("draw by hand", draw));
}

/**
 * Draws the recovery buttons. None moves until the fault clears, and the likeliest is highlighted.
 */
function faultActions(state) {
  const { fault, held, by_hand } = state;
  const resumes = (...how) => commandProps(["resume", ...how], sameFault(state));
  const mayBeEmpty = fault === "no-cards";
  const toReload = mayBeEmpty && !state.probably_jammed && !lastEvent(state, "reloaded");
  const clearsItself = CLEAR_BY_THEMSELVES.includes(fault);
  const blocked = clearsItself && state.fault_persists;
  const tellsHowMany = held > 0 && !state.held_is_secret;
  const resume = tellsHowMany
    ? t("page.fault.resume-throw", { amount: amountOf(state, held) })
    : t("page.fault.resume");
  return [
    mayBeEmpty &&
      actionButton(t("page.fault.reloaded"), commandProps(["reload"], sameGame(state)), toReload),
    (!by_hand || fault === "stopped") &&
      (isHeld(state) || !clearsItself) &&
      actionButton(resume, { ...resumes(), disabled: blocked }, !toReload && !blocked),
    held > 0 &&
      (state.exact || by_hand) &&
      (state.held_is_secret
        ? drawByHandButton(state)
        : actionButton(t("page.fault.by-hand"), resumes("--by-hand"), by_hand)),
    held > 0 && actionButton(t("page.fault.skip"), resumes("--skip")),
  ];
}
