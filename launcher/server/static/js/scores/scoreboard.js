// Who is ahead: by points where a game keeps score, and otherwise by cards left.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { nameTag } from "../names.js";
import { keepsPoints } from "../phrases.js";
import { bookOf, colorOf, countsHands, playersOf } from "../store.js";
import { drinks, t } from "../words.js";
import { raceChart, roundsTable } from "./chart.js";

const NAME_EM = 11;
const CHART_EM = { roomy: 10, besideFew: 8, besideMany: 5 };

const lowestWins = ({ house }) => house.includes("lowest-wins");

export function scoreboard(state, { withRounds = false } = {}) {
  const players = playersOf(state);
  if (!players.length) return h("p.hint", null, t("page.no-game"));
  const { target, rounds } = state;
  const byPoints = keepsPoints(state);
  const hasFigures = byPoints || countsHands(state, bookOf(state));
  const figures = byPoints ? state.scores : state.hands;
  const order = !hasFigures ? 0 : byPoints && !lowestWins(state) ? -1 : 1;
  const ranked = [...players].sort((one, other) => order * (figures[one] - figures[other]));
  const full = target ?? Math.max(bookOf(state).hand_size, ...Object.values(figures));
  const share = (name) => Math.max(0, Math.min(1, figures[name] / full));
  const row = (name) =>
    h(
      "li",
      { "data-player": colorOf(state, name), vars: { share: share(name) } },
      nameTag(name, players, NAME_EM),
      name === state.winner && icon("crown"),
      state.drinks[name] > 0 && h("span.tally", null, drinks(state, state.drinks[name])),
      hasFigures && [h("b", null, figures[name]), h("span.track")],
    );
  const onABreak = ([player, count]) =>
    h("p.hint", null, t("page.scores.away", { player, points: t("points", { count }) }));
  const race = lowestWins(state)
    ? t("page.scores.lowest", { target })
    : t("page.scores.race", { target });
  const besideTable = players.length > 4 ? CHART_EM.besideMany : CHART_EM.besideFew;
  const chartEm = withRounds ? CHART_EM.roomy : besideTable;
  const byCards = hasFigures ? t("page.scores.cards-left") : t("page.players.title");
  return h(
    "div.scoreboard",
    { class: players.length > 5 && "long" },
    h("h2", null, target ? race : byPoints ? t("page.points.title") : byCards),
    h("ol.standings", null, ranked.map(row)),
    withRounds && byPoints && Object.entries(state.absent).map(onABreak),
    rounds.length > 0 && raceChart(players, state, (name) => colorOf(state, name), chartEm),
    withRounds && rounds.length > 0 && roundsTable(players, rounds),
  );
}
