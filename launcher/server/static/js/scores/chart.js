// Everyone's total after each round, as lines and as a table.

import { h } from "../dom.js";
import { nameTag, shortName } from "../names.js";
import { entryOf } from "../store.js";
import { t } from "../words.js";

const MOST_ROUND_LABELS = 6;
const LABEL_HEIGHT_EM = 1.1;
const LABEL_EM = 5;
const ROW_HEAD_EM = 8;

// Whoever joined later has no entry in the earlier rounds.
const totalOf = (round, name) => entryOf(round, name) ?? 0;

const percent = (share) => `${share}%`;

/**
 * `colorOf` gives each player's colour. The plot stretches to the room it has, from `heightEm` up.
 * Places are percentages of it, so that the labels keep the size that the style sheet gives them.
 */
export function raceChart(players, { rounds, target }, colorOf, heightEm = 10) {
  const allTotals = rounds.flatMap(Object.values);
  const [least, most] = [Math.min(0, ...allTotals), Math.max(target ?? 1, ...allTotals)];
  const levels = target ? [0, Math.round(target / 2), target] : [least, most];
  const x = (round) => (100 * round) / rounds.length;
  const y = (points) => (100 * (most - points)) / (most - least);
  const level = (points) => {
    const at = percent(y(points));
    return [
      h("line.level", { class: points === target && "target", x2: "100%", y1: at, y2: at }),
      h("text", { y: at, dx: "-0.4em", dy: "0.35em", "text-anchor": "end" }, points),
    ];
  };
  const below = { y: "100%", dy: "1.5em" };
  const every = Math.ceil(rounds.length / MOST_ROUND_LABELS);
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
  const digits = Math.max(...levels.map((points) => String(points).length));
  return h(
    "div.chart",
    { vars: { "plot-height": `${heightEm}em`, digits } },
    h(
      "svg",
      { role: "img", "aria-label": t("page.scores.chart", { count: rounds.length }) },
      levels.map(level),
      h("text", { ...below, dx: "0.6em", "text-anchor": "end" }, t("page.scores.round")),
      rounds.map(roundLabel),
      leadersFirst.map(line),
    ),
  );
}

export function roundsTable(players, rounds) {
  const heads = rounds.map((_, index) => h("th", { scope: "col" }, index + 1));
  const row = (name) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, nameTag(name, players, ROW_HEAD_EM)),
      rounds.map((round) => h("td", null, totalOf(round, name))),
    );
  return h(
    "div.rounds",
    { tabindex: 0, role: "group", "aria-label": t("page.scores.totals") },
    h(
      "table",
      null,
      h(
        "thead",
        null,
        h("tr", null, h("th", { scope: "col" }, t("page.scores.after-round")), heads),
      ),
      h("tbody", null, players.map(row)),
    ),
  );
}
