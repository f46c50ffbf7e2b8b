// The page's outer layout: the banners, then the table or another screen, then the bottom bar.

import {
  connectionBanner,
  faultBanner,
  notices,
  putBackBanner,
  speechBanner,
  stopAlarm,
  tableQuestion,
} from "./banners.js";
import { bar } from "./dock/bar.js";
import { dock } from "./dock/dock.js";
import { simulator } from "./dock/simulator.js";
import { status } from "./dock/status.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { hasCatalogue, t } from "./messages.js";
import { seatInUse } from "./own-seat.js";
import { gameOptionLabels } from "./phrases.js";
import { scoreboard } from "./scores.js";
import { aimScreen } from "./screens/aim.js";
import { cameraBanner, cameraScreen } from "./screens/camera.js";
import { checkupScreen, powerBanner } from "./screens/checkup.js";
import { historyScreen } from "./screens/history.js";
import { inviteScreen, qrCode } from "./screens/invite.js";
import { menuScreen } from "./screens/menu.js";
import { newGameScreen } from "./screens/new-game.js";
import { photoScreen } from "./screens/photo.js";
import { playerScreen } from "./screens/player.js";
import { playersScreen } from "./screens/players.js";
import { pointsScreen } from "./screens/points.js";
import { buttonsScreen, rulesScreen } from "./screens/rules.js";
import { languageScreen, settingsScreen, voiceScreen } from "./screens/settings.js";
import { setupScreen } from "./screens/setup.js";
import { updatesScreen } from "./screens/updates.js";
import { takeSeatScreen } from "./screens/take-seat.js";
import { bookOf, store } from "./store.js";
import { needsTable, seatPanel } from "./table/seat-panel.js";
import { table } from "./table/table.js";

const PRODUCT = "Launcher";

/**
 * The screens, by their names in the URL. Each has `title()` and `view(state, book)`. It may also
 * have `open(parameters)`, which runs on entry, and a `parent`, which is where Back leads.
 */
export const SCREENS = {
  menu: menuScreen,
  new: newGameScreen,
  players: playersScreen,
  player: playerScreen,
  sit: takeSeatScreen,
  points: pointsScreen,
  aim: aimScreen,
  camera: cameraScreen,
  photo: photoScreen,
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
  setup: setupScreen,
  updates: updatesScreen,
  // These two show the table, with something else in place of the dock.
  tv: null,
  simulator: null,
  // This shows the whole table on a phone that holds a seat.
  table: null,
};

/** This screen stays up after the daemon exits, since it says when to pull the plug. */
const SWITCHING_OFF_SCREEN = {
  title: () => t("page.power.title"),
  view: () =>
    h("div.switching-off", icon("power"), h("p", { role: "alert" }, t("page.power.wait"))),
};

export function shell() {
  const { state, connection } = store;
  const screen = state?.switching_off ? SWITCHING_OFF_SCREEN : SCREENS[store.screen];
  return h(
    "div.shell",
    {
      "data-seq": state?.seq,
      "data-connection": connection,
      "data-view": screen ? "screen" : store.screen || "table",
    },
    h(
      "div.banners",
      hasCatalogue() && screen !== SWITCHING_OFF_SCREEN && connectionBanner(),
      state && screen && screen !== SWITCHING_OFF_SCREEN && faultBanner(state),
      state && [powerBanner(state), cameraBanner(state), putBackBanner(state), speechBanner()],
    ),
    state && heading(state),
    !state ? splash() : screen ? sheet(screen, state) : game(state),
    state && [bar(state), tableQuestion(state), notices(state), stopAlarm()],
  );
}

function splash() {
  const logo = h("img", { src: "/static/icon.svg", alt: "", width: 96, height: 96 });
  return h("main.splash", logo, h("h1", PRODUCT), hasCatalogue() && t("page.loading"));
}

function heading(state) {
  return h(
    "header.heading",
    h("img", { src: "/static/icon.svg", alt: "" }),
    h("h1", state.seats.length ? state.title : PRODUCT),
    h("p", gameOptionLabels(state).join(" · ")),
  );
}

function sheet(screen, state) {
  const up = { href: `#${screen.parent ?? "menu"}`, "aria-label": t("page.back") };
  return h(
    "main.sheet",
    { key: store.screen, tabindex: 0, "aria-labelledby": "sheet-title" },
    h(
      "div.sheet-head",
      ![menuScreen, SWITCHING_OFF_SCREEN].includes(screen) && h("a.icon-button", up, icon("back")),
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
    : h("div.welcome", h("h2", t("page.invite.scan")), qrCode());
  const seat = seatInUse(state);
  return h(
    "main.game",
    { key: "game" },
    seat && !needsTable(state) ? seatPanel(state, book, seat) : table(state, book),
    status(state, seat),
    state.sim && simulator(state),
    h("section.side", { "aria-label": label, tabindex: 0 }, side),
    dock(state, book, seat?.name),
  );
}
