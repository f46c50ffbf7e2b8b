// The screen of past games, with rankings of who wins most and who has been hit hardest.

import { h } from "../dom.js";
import { capitalized, formatDateTime, formatDrinks, t } from "../messages.js";
import { nameTag } from "../names.js";
import { gameOptionLabels, keepsPoints } from "../phrases.js";
import { fetched } from "../requests.js";
import { scoreChart } from "../scores.js";

const MAX_GAMES_SHOWN = 50;
const MAX_RANKED = 10;
const NAME_EM = 9;
const RANKED_NAME_EM = 7;

function view() {
  return fetched(
    "/api/history",
    { limit: MAX_GAMES_SHOWN, standings: 0 },
    ({ games, warnings }) => [
      warnings.map((warning) => h("p.warning", warning)),
      games.length > 0 && pastGames(games),
      !games.length && !warnings.length && h("p.hint", t("page.history.none")),
    ],
  );
}

function pastGames(games) {
  const download = (href, format) =>
    h(
      "a.button",
      { href, download: `launcher-history.${format.toLowerCase()}` },
      t("page.history.save", { format }),
    );
  // A spreadsheet's separator follows the device's region, whichever language the page is in.
  const csv = `/api/history.csv?${new URLSearchParams({ locale: navigator.language })}`;
  return [
    // The rankings need every game ever played, so they load separately and do not delay the list.
    h("div.form.rankings", fetched("/api/history", { limit: 0 }, rankings)),
    games.map(pastGame),
    games.length === MAX_GAMES_SHOWN &&
      h("p.hint", t("page.history.more", { count: MAX_GAMES_SHOWN })),
    h("div.pair", download(csv, "CSV"), download("/api/history", "JSON")),
  ];
}

function rankings({ standings: people }) {
  const names = people.map(({ name }) => name);
  const ranking = (title, ranked, figure) => {
    const row = (person) =>
      h("li", nameTag(person.name, names, RANKED_NAME_EM), h("b", figure(person)));
    const rows = ranked.slice(0, MAX_RANKED).map(row);
    const list = h("ol.results", rows);
    return rows.length > 0 && h("section.box.ranking", h("h3", title), list);
  };
  const winners = people.filter(({ wins }) => wins);
  const hit = people.filter((one) => one.hit_cards).sort((a, b) => b.hit_cards - a.hit_cards);
  const wins = ({ wins, games }) => t("history.wins", { count: wins, games });
  return [
    ranking(t("history.most-wins"), winners, wins),
    ranking(t("history.hit-hardest"), hit, (one) => t("cards", { count: one.hit_cards })),
  ];
}

function pastGame(game) {
  const { players, ranking, scores, winner } = game;
  const colorOf = (name) => game.colors[name];
  const result = (name) =>
    h(
      "li",
      { "data-player": colorOf(name) },
      nameTag(name, players, NAME_EM),
      game.absent.includes(name) && h("span.hint", t("page.history.left")),
      game.tally &&
        h("b", keepsPoints(game) ? scores[name] : formatDrinks(game, game.drinks[name])),
    );
  const noWinner = capitalized(
    game.has_an_end ? t("page.history.unfinished") : t("history.played"),
  );
  const terms = [game.title, ...gameOptionLabels(game), formatDateTime(new Date(game.played))];
  return h(
    "details.box.past-game",
    h(
      "summary",
      h("b", winner ? t("page.history.won", { player: winner }) : noWinner),
      h("span.hint", terms.join(" · ")),
    ),
    (game.damaged || !game.understood) && h("p.warning", t("page.history.partial")),
    h("ol.results", ranking.map(result)),
    game.rounds.length > 0 && scoreChart(players, game, colorOf),
  );
}

export const historyScreen = { title: () => t("page.history.title"), view };
