// The frame: the table or a screen, and under either the bar with Undo and Stop.

import { askedOfTheTable } from "./asked.js";
import { connectionTrouble, faultBehindScreen, notices, stopAlarm, toPutBack } from "./banners.js";
import { bar } from "./dock/bar.js";
import { dock } from "./dock/dock.js";
import { simulator } from "./dock/simulator.js";
import { status } from "./dock/status.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { gameTerms } from "./phrases.js";
import { scoreboard } from "./scores/scoreboard.js";
import { aimScreen } from "./screens/aim.js";
import { buttonsScreen } from "./screens/buttons.js";
import { cameraScreen, cameraTrouble } from "./screens/camera.js";
import { checkupScreen, weakSupply } from "./screens/checkup.js";
import { historyScreen } from "./screens/history.js";
import { inviteScreen, qrCode } from "./screens/invite.js";
import { languageScreen } from "./screens/language.js";
import { menuScreen } from "./screens/menu.js";
import { newGameScreen } from "./screens/new-game.js";
import { playerScreen } from "./screens/player.js";
import { playersScreen } from "./screens/players.js";
import { pointsScreen } from "./screens/points.js";
import { rulesScreen } from "./screens/rules.js";
import { settingsScreen } from "./screens/settings.js";
import { voiceScreen } from "./screens/voice.js";
import { bookOf, store } from "./store.js";
import { table } from "./table/table.js";
import { hasWords, t } from "./words.js";

const PRODUCT = "Launcher";

/** Each has `title()` and `view(state, book)`, and may have `open(parameters)` and a `parent`. */
export const SCREENS = {
  menu: menuScreen,
  new: newGameScreen,
  players: playersScreen,
  player: playerScreen,
  points: pointsScreen,
  aim: aimScreen,
  camera: cameraScreen,
  rules: rulesScreen,
  buttons: buttonsScreen,
  scores: {
    title: () => t("page.scores.title"),
    view: (state) => scoreboard(state, { withRounds: true }),
  },
  history: historyScreen,
  invite: inviteScreen,
  language: languageScreen,
  voice: voiceScreen,
  settings: settingsScreen,
  checkup: checkupScreen,
  // These two are the table itself, with something else in place of the dock.
  tv: null,
  simulator: null,
};

/** It stays when the daemon has gone, which is when its words are needed. */
const FAREWELL = {
  title: () => t("page.power.title"),
  view: () => h("div.farewell", null, icon("power"), h("p", { role: "alert" }, t("page.power.wait"))),
};

export function shell() {
  const { state, connection } = store;
  const screen = state?.switching_off ? FAREWELL : SCREENS[store.screen];
  return h(
    "div.shell",
    {
      "data-seq": state?.seq,
      "data-connection": connection,
      "data-view": screen ? "screen" : store.screen || "table",
    },
    h(
      "div.banners",
      null,
      hasWords() && screen !== FAREWELL && connectionTrouble(),
      state && screen && screen !== FAREWELL && faultBehindScreen(state),
      state && [weakSupply(state), cameraTrouble(state), toPutBack(state)],
    ),
    state && heading(state),
    !state ? splash() : screen ? sheet(screen, state) : game(state),
    state && [bar(state), askedOfTheTable(state), notices(state), stopAlarm()],
  );
}

function splash() {
  const logo = h("img", { src: "/static/icon.svg", alt: "", width: 96, height: 96 });
  return h("main.splash", null, logo, h("h1", null, PRODUCT), hasWords() && t("page.loading"));
}

function heading(state) {
  return h(
    "header.heading",
    null,
    h("img", { src: "/static/icon.svg", alt: "" }),
    h("h1", null, state.seats.length ? state.title : PRODUCT),
    h("p", null, gameTerms(state).join(" · ")),
  );
}

function sheet(screen, state) {
  const up = { href: `#${screen.parent ?? "menu"}`, "aria-label": t("page.back") };
  return h(
    "main.sheet",
    { key: store.screen, tabindex: 0, "aria-labelledby": "sheet-title" },
    h(
      "div.sheet-head",
      null,
      ![menuScreen, FAREWELL].includes(screen) && h("a.icon-button", up, icon("back")),
      h("h2", { id: "sheet-title", tabindex: -1, "data-landing": true }, screen.title()),
    ),
    screen.view(state, bookOf(state)),
  );
}

function game(state) {
  const book = bookOf(state);
  const label = book ? t("page.scores.title") : t("page.invite.title");
  const side = book
    ? scoreboard(state)
    : h("div.welcome", null, h("h2", null, t("page.invite.scan")), qrCode());
  return h(
    "main.game",
    { key: "game" },
    table(state, book),
    status(state),
    state.sim && simulator(state),
    h("section.side", { "aria-label": label, tabindex: 0 }, side),
    dock(state, book),
  );
}
