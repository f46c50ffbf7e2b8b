// The scoreboard, the chart of scores and the table of rounds. Players are ranked by points if the
// game keeps score, and otherwise by cards left.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { formatDrinks, t } from "./messages.js";
import { nameTag, shortName } from "./names.js";
import { keepsPoints } from "./phrases.js";
import { bookOf, colorOf, countsHands, entryOf, playersOf } from "./store.js";

const NAME_EM = 11;
const CHART_EM = { roomy: 10, besideFew: 8, besideMany: 5 };

const lowestWins = ({ house }) => house.includes("lowest-wins");

export function scoreboard(state, { withRounds = false } = {}) {
  const players = playersOf(state);
  if (!players.length) return h("p.hint", t("page.no-game"));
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
      state.drinks[name] > 0 && h("span.tally", formatDrinks(state, state.drinks[name])),
      hasFigures && [h("b", figures[name]), h("span.track")],
    );
  const onABreak = ([player, count]) =>
    h("p.hint", t("page.scores.away", { player, points: t("points", { count }) }));
  const race = lowestWins(state)
    ? t("page.scores.lowest", { target })
    : t("page.scores.race", { target });
  const besideTable = players.length > 4 ? CHART_EM.besideMany : CHART_EM.besideFew;
  const chartEm = withRounds ? CHART_EM.roomy : besideTable;
  const byCards = hasFigures ? t("page.scores.cards-left") : t("page.players.title");
  return h(
    "div.scoreboard",
    { class: players.length > 5 && "long" },
    h("h2", target ? race : byPoints ? t("page.points.title") : byCards),
    h("ol.standings", ranked.map(row)),
    withRounds && byPoints && Object.entries(state.absent).map(onABreak),
    rounds.length > 0 && scoreChart(players, state, (name) => colorOf(state, name), chartEm),
    withRounds && rounds.length > 0 && roundsTable(players, rounds),
  );
}

const MAX_ROUND_LABELS = 6;
const LABEL_HEIGHT_EM = 1.1;
const LABEL_EM = 5;
const ROW_HEAD_EM = 8;

// Whoever joined later has no entry in the earlier rounds.
const totalOf = (round, name) => entryOf(round, name) ?? 0;

const percent = (share) => `${share}%`;

/**
 * Draws each player's total after each round as a line, in the colour that `colorOf` gives. The
 * plot is at least `heightEm` high, and stretches to fill its space. Positions are percentages, so
 * that stretching does not change the size of the labels.
 */
export function scoreChart(players, { rounds, target }, colorOf, heightEm = 10) {
  const allTotals = rounds.flatMap(Object.values);
  const [least, most] = [Math.min(0, ...allTotals), Math.max(target ?? 1, ...allTotals)];
  const gridValues = target ? [0, Math.round(target / 2), target] : [least, most];
  const x = (round) => (100 * round) / rounds.length;
  const y = (points) => (100 * (most - points)) / (most - least);
  const gridLine = (points) => {
    const at = percent(y(points));
    return [
      h("line.level", { class: points === target && "target", x2: "100%", y1: at, y2: at }),
      h("text", { y: at, dx: "-0.4em", dy: "0.35em", "text-anchor": "end" }, points),
    ];
  };
  const below = { y: "100%", dy: "1.5em" };
  const every = Math.ceil(rounds.length / MAX_ROUND_LABELS);
  const roundLabel = (_, index) =>
    (index + 1) % every === 0 &&
    h("text", { ...below, x: percent(x(index + 1)), "text-anchor": "middle" }, index + 1);
  const last = rounds.at(-1);
  const leadersFirst = [...players].sort((one, other) => totalOf(last, other) - totalOf(last, one));
  const labelled = [];
  const labelHeight = (100 * LABEL_HEIGHT_EM) / heightEm;
  const line = (name) => {
    const totals = [0, ...rounds.map((round) => totalOf(round, name))];
    const points = totals.map((total, round) => `${x(round)},${y(total)}`).join(" ");
    const end = y(totals.at(-1));
    const hasRoom = labelled.every((other) => Math.abs(other - end) >= labelHeight);
    if (hasRoom) labelled.push(end);
    const beside = { x: "100%", y: percent(end), dx: "0.6em", dy: "0.35em" };
    return h(
      "g",
      { "data-player": colorOf(name) },
      h("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, h("polyline", { points })),
      h("circle", { cx: "100%", cy: percent(end), r: "0.28em" }),
      hasRoom && h("text", beside, shortName(name, players, LABEL_EM)),
    );
  };
  const digits = Math.max(...gridValues.map((points) => String(points).length));
  return h(
    "div.chart",
    { vars: { "plot-height": `${heightEm}em`, digits } },
    h(
      "svg",
      { role: "img", "aria-label": t("page.scores.chart", { count: rounds.length }) },
      gridValues.map(gridLine),
      h("text", { ...below, dx: "0.6em", "text-anchor": "end" }, t("page.scores.round")),
      rounds.map(roundLabel),
      leadersFirst.map(line),
    ),
  );
}

function roundsTable(players, rounds) {
  const heads = rounds.map((_, index) => h("th", { scope: "col" }, index + 1));
  const row = (name) =>
    h(
      "tr",
      h("th", { scope: "row" }, nameTag(name, players, ROW_HEAD_EM)),
      rounds.map((round) => h("td", totalOf(round, name))),
    );
  return h(
    "div.rounds",
    { tabindex: 0, role: "group", "aria-label": t("page.scores.totals") },
    h(
      "table",
      h("thead", h("tr", h("th", { scope: "col" }, t("page.scores.after-round")), heads)),
      h("tbody", players.map(row)),
    ),
  );
}
