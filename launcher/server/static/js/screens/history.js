// Past games, and who wins most, and who has been hit hardest.

import { h } from "../dom.js";
import { fetched } from "../fetched.js";
import { nameTag } from "../names.js";
import { gameTerms, keepsPoints } from "../phrases.js";
import { raceChart } from "../scores/chart.js";
import { capitalised, dateAndTime, drinks, t } from "../words.js";

const MOST_SHOWN = 50;
const MOST_RANKED = 10;
const NAME_EM = 9;
const RANKED_NAME_EM = 7;

function view() {
  return fetched("/api/history", { limit: MOST_SHOWN, standings: 0 }, ({ games, warnings }) => [
    warnings.map((warning) => h("p.warning", null, warning)),
    games.length > 0 && pastGames(games),
    !games.length && !warnings.length && h("p.hint", null, t("page.history.none")),
  ]);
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
    // The standings are made from every game there has been, so the games do not wait for them.
    h("div.form.rankings", null, fetched("/api/history", { limit: 0 }, rankings)),
    games.map(pastGame),
    games.length === MOST_SHOWN && h("p.hint", null, t("page.history.more", { count: MOST_SHOWN })),
    h("div.pair", null, download(csv, "CSV"), download("/api/history", "JSON")),
  ];
}

function rankings({ standings: people }) {
  const names = people.map(({ name }) => name);
  const ranking = (title, ranked, figure) => {
    const row = (person) =>
      h("li", null, nameTag(person.name, names, RANKED_NAME_EM), h("b", null, figure(person)));
    const rows = ranked.slice(0, MOST_RANKED).map(row);
    const list = h("ol.results", null, rows);
    return rows.length > 0 && h("section.box.ranking", null, h("h3", null, title), list);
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
      game.absent.includes(name) && h("span.hint", null, t("page.history.left")),
      game.tally &&
        h("b", null, keepsPoints(game) ? scores[name] : drinks(game, game.drinks[name])),
    );
  const noWinner = capitalised(
    game.has_an_end ? t("page.history.unfinished") : t("history.played"),
  );
  const terms = [game.title, ...gameTerms(game), dateAndTime(new Date(game.played))];
  return h(
    "details.box.past-game",
    null,
    h(
      "summary",
      null,
      h("b", null, winner ? t("page.history.won", { player: winner }) : noWinner),
      h("span.hint", null, terms.join(" · ")),
    ),
    (game.damaged || !game.understood) && h("p.warning", null, t("page.history.partial")),
    h("ol.results", null, ranking.map(result)),
    game.rounds.length > 0 && raceChart(players, game, colorOf),
  );
}

export const historyScreen = { title: () => t("page.history.title"), view };
