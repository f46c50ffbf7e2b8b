// Past games, and who has won the most.

import { h } from "../dom.js";
import { fetched } from "../fetched.js";
import { icon } from "../icons.js";
import { nameTag } from "../names.js";
import { gameTerms } from "../phrases.js";
import { raceChart } from "../scores/chart.js";
import { lowestWins } from "../scores/scoreboard.js";
import { dateAndTime, drinks, t } from "../words.js";

const MOST_SHOWN = 50;
const NAME_EM = 9;

function view(state) {
  return fetched("/api/history", { limit: MOST_SHOWN }, ({ games }) =>
    games.length ? pastGames(state, games) : h("p.hint", null, t("page.history.none")),
  );
}

function pastGames(state, games) {
  const download = (href, format) =>
    h(
      "a.button",
      { href, download: `launcher-history.${format.toLowerCase()}` },
      t("page.history.save", { format }),
    );
  return [
    wins(games),
    games.map((game) => pastGame(state, game)),
    games.length === MOST_SHOWN && h("p.hint", null, t("page.history.more", { count: MOST_SHOWN })),
    h("div.pair", null, download("/api/history.csv", "CSV"), download("/api/history", "JSON")),
  ];
}

function wins(games) {
  const tally = new Map();
  for (const { winner } of games) if (winner) tally.set(winner, (tally.get(winner) ?? 0) + 1);
  const champion = ([name, count]) =>
    h(
      "li",
      null,
      icon("crown"),
      nameTag(name, [...tally.keys()], NAME_EM),
      h("b", null, t("page.history.wins", { count })),
    );
  const ranked = [...tally].sort(([, one], [, other]) => other - one);
  return tally.size > 0 && h("ol.champions", null, ranked.map(champion));
}

function pastGame(state, game) {
  const { players, scores, winner } = game;
  const order = lowestWins(game) ? 1 : -1;
  const ranked = [...players].sort((one, other) => order * (scores[one] - scores[other]));
  const colorOf = (name) => game.colors[name];
  const result = (name) =>
    h(
      "li",
      { "data-player": colorOf(name) },
      nameTag(name, players, NAME_EM),
      game.absent.includes(name) && h("span.hint", null, t("page.history.left")),
      h("b", null, game.target ? scores[name] : drinks(state, game.drinks[name])),
    );
  const terms = [game.title, ...gameTerms(game), dateAndTime(new Date(game.played))];
  return h(
    "details.box.past-game",
    null,
    h(
      "summary",
      null,
      h(
        "b",
        null,
        winner ? t("page.history.won", { player: winner }) : t("page.history.unfinished"),
      ),
      h("span.hint", null, terms.join(" · ")),
    ),
    (game.damaged || !game.understood) && h("p.warning", null, t("page.history.partial")),
    h("ol.results", null, ranked.map(result)),
    game.rounds.length > 0 && raceChart(players, game, colorOf),
  );
}

export const historyScreen = { title: () => t("page.history.title"), view };
