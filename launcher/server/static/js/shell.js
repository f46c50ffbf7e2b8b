// The frame: the table or a screen, and under either the bar with Undo and Stop.

import { bar } from "./dock/bar.js";
import { dock } from "./dock/dock.js";
import { simulator } from "./dock/simulator.js";
import { status } from "./dock/status.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { scoreboard } from "./scores/scoreboard.js";
import { historyScreen } from "./screens/history.js";
import { inviteScreen, qrCode } from "./screens/invite.js";
import { menuScreen } from "./screens/menu.js";
import { newGameScreen } from "./screens/new-game.js";
import { playersScreen } from "./screens/players.js";
import { rulesScreen } from "./screens/rules.js";
import { endStopping } from "./stop.js";
import { bookOf, store } from "./store.js";
import { table } from "./table/table.js";
import { gameTerms } from "./words.js";

export const SCREENS = {
  menu: menuScreen,
  new: newGameScreen,
  players: playersScreen,
  rules: rulesScreen,
  scores: { title: "Scores", view: (state) => scoreboard(state, { withRounds: true }) },
  history: historyScreen,
  invite: inviteScreen,
  // These two are the table itself, with something else in place of the dock.
  tv: null,
  simulator: null,
};

const LINK_TROUBLE = {
  offline: "Offline. Nothing is sent until the Launcher is back.",
  "locked-out": "This phone is no longer joined. Scan the table's QR code again.",
};

export function shell() {
  const { state, link } = store;
  const screen = SCREENS[store.screen];
  return h(
    "div.shell",
    {
      "data-seq": state?.seq,
      "data-link": link,
      "data-settling": store.settling,
      "data-view": screen ? "screen" : store.screen || "table",
    },
    h("div.link-trouble", { role: "alert" }, LINK_TROUBLE[link]),
    state && heading(state),
    !state ? splash() : screen ? sheet(screen, state) : game(state),
    state && bar(state),
    h("div.notices", { role: "alert" }, store.notice && h("p.notice", null, store.notice)),
    store.stopUnanswered && stopAlarm(),
  );
}

function stopAlarm() {
  return h(
    "div.stop-alarm",
    { role: "alert" },
    icon("warning"),
    h("h2", null, "Open the lid, or hit the switch!"),
    h("p", null, "Stop has not reached the Launcher. This phone keeps trying."),
    h("button.button", { onclick: endStopping }, "It has stopped"),
  );
}

function splash() {
  const logo = h("img", { src: "/static/icon.svg", alt: "", width: 96, height: 96 });
  return h("main.splash", null, logo, h("h1", null, "Launcher"), "Finding the table…");
}

function heading(state) {
  return h(
    "header.heading",
    null,
    h("img", { src: "/static/icon.svg", alt: "" }),
    h("h1", null, state.seats.length ? state.title : "Launcher"),
    h("p", null, gameTerms(state).join(" · ")),
  );
}

function sheet(screen, state) {
  return h(
    "main.sheet",
    { key: store.screen, tabindex: 0, "aria-labelledby": "sheet-title" },
    h(
      "div.sheet-head",
      null,
      h("h2", { id: "sheet-title", tabindex: -1, "data-landing": true }, screen.title),
      h("a.icon-button", { href: "#", "aria-label": "Close" }, icon("close")),
    ),
    screen.view(state, bookOf(state)),
  );
}

function game(state) {
  const book = bookOf(state);
  const side = book
    ? scoreboard(state)
    : h("div.welcome", null, h("h2", null, "Scan to join the table"), qrCode());
  return h(
    "main.game",
    { key: "game" },
    table(state, book),
    status(state),
    state.sim && simulator(state),
    h("section.side", { "aria-label": book ? "Scoreboard" : "Joining", tabindex: 0 }, side),
    dock(state, book),
  );
}
