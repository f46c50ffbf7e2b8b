// Icons, as SVG paths on a 24 by 24 grid. An icon named after a card's face is drawn on that card.

import { h } from "./dom.js";
import { packageColorIndex } from "./package-colors.js";
import { store } from "./store.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const dot = (x, y) => `M${x} ${y}h.01`;
const BOX = "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z";
const TWO_WAYS = "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4";
const SPEAKER = "M4 9v6h4l5 4V5L8 9z";

const ICON_PATHS = {
  skip: `${ring(12, 12, 8.5)}M6 18L18 6`,
  reverse: TWO_WAYS,
  direction: TWO_WAYS,
  again: "M19.5 13a7.5 7.5 0 1 1-2.5-6.6L20 9M20 4v5h-5",
  action: `${ring(12, 4.5, 1.5)}M4 6l8 4 8-4M12 10v5M7 21l5-6 5 6`,
  shot: "M5 4h14l-2.5 16h-9zM6.5 10h11",
  "shot.alcohol-free": "M3 6h18v4a2 2 0 0 0 0 4v4H3v-4a2 2 0 0 0 0-4zM14.5 9.5v5",
  roll: BOX + dot(8.5, 8.5) + dot(12, 12) + dot(15.5, 15.5),
  "discard-all": "M12 3l9 5-9 5-9-5zM3 12.5l9 5 9-5M3 17l9 5 9-5",
  "extreme-hit": `${ring(12, 12, 7)}M12 2v5M12 17v5M2 12h5M17 12h5${dot(12, 12)}`,
  "trade-hands": "M7 20V5M3 9l4-4 4 4M17 4v15M13 15l4 4 4-4",
  "all-hit": "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  "hit-fire": "M12 2c1 5 7 7 7 13a7 7 0 0 1-14 0c0-2 1-4 2.5-5C8 12 9 12 10 12c-1-4 0-7 2-10z",
  "attack-attack": "M13 2L4 14h7l-1 8 10-13h-7z",
  custom: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  backfire: "M9 3L4 8l5 5M4 8h10a6 6 0 0 1 0 12H9",
  "pass-hands": "M4 11a8 8 0 0 1 15-3M20 3v5h-5M20 13a8 8 0 0 1-15 3M4 21v-5h5",

  gentle: "M12 20C6 16 3 12.5 3 9a4.5 4.5 0 0 1 9-1 4.5 4.5 0 0 1 9 1c0 3.5-3 7-9 11z",
  undo: "M9 4L4 9l5 5M4 9h10.5a5.5 5.5 0 0 1 0 11H11",
  stop: "M8.5 3h7L21 8.5v7L15.5 21h-7L3 15.5v-7zM8.5 12h7",
  menu: "M4 6h16M4 12h16M4 18h16",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  tick: "M5 13l5 5 9-12",
  back: "M15 5l-7 7 7 7",
  onward: "M9 5l7 7-7 7",
  table: `${ring(12, 12, 6)}${dot(12, 2)}${dot(22, 12)}${dot(12, 22)}${dot(2, 12)}`,
  globe: `${ring(12, 12, 9)}M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18`,
  left: "M20 12H4M10 6l-6 6 6 6",
  right: "M4 12h16M14 6l6 6-6 6",
  erase: "M9 5h12v14H9l-6-7zM12 9.5l5 5M17 9.5l-5 5",
  card: "M8 3h8a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2z",
  crown: "M4 19L3 7l5.5 4L12 4l3.5 7L21 7l-1 12z",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  shout: "M4 5h16v11h-9l-5 4v-4H4zM12 8v2M12 13h.01",
  people: `${ring(9, 8, 3.5)}M2.5 20a6.5 6.5 0 0 1 13 0M16 4.7a3.5 3.5 0 0 1 0 6.6M18 14.5a6.5 6.5 0 0 1 3.5 5.5`,
  seat: "M7 12V3h10v9M5 12h14v4H5zM7 16v5M17 16v5",
  book: "M12 6C10 4 6 4 3 5v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  chart: "M4 4v16h16M8 15l4-5 3 2 5-6",
  clock: `${ring(12, 12, 9)}M12 7v5l3 3`,
  code: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2M20 14v6h-6",
  tv: "M3 5h18v12H3zM8 21h8",
  camera: `M3 8h4l2-3h6l2 3h4v11H3z${ring(12, 13, 3.2)}`,
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  sound: `${SPEAKER}M16.5 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12`,
  speech: "M4 5h16v11h-8l-5 4v-4H4zM8 9h8M8 12h5",
  muted: `${SPEAKER}M17 9.5l5 5M22 9.5l-5 5`,
  power: "M12 3v9M7 6.5a8 8 0 1 0 10 0",
  pulse: "M2 12h5l3-8 4 16 3-8h5",
  gear: `${ring(12, 12, 2.5)}${ring(12, 12, 7)}M12 2v3M12 19v3M2 12h3M19 12h3M5 5l2 2M17 17l2 2M19 5l-2 2M7 17l-2 2`,
  warning: "M12 3L2 20h20zM12 10v4M12 17h.01",
};

// Each colour has a shape, for people who cannot tell the colours apart.
const SUITS = {
  red: "M12 2l11 19H1z",
  pink: "M12 22C-6 10 5-3 12 6c7-9 18 4 0 16z",
  yellow: "M12 1l3.3 7.2 7.7.9-5.7 5.3 1.5 7.8L12 18.3l-6.8 3.9 1.5-7.8L1 9.1l7.7-.9z",
  green: "M3 3h18v18H3z",
  blue: ring(12, 12, 10),
};
const SPARE_SUITS = [
  "M12 1l10 11-10 11L2 12z",
  "M8 2h8v6h6v8h-6v6H8v-6H2V8h6z",
  "M15 2a10 10 0 1 0 7 14A9 9 0 0 1 15 2z",
  "M3 2h18l-7 10 7 10H3l7-10z",
  "M15 1L3 14h7l-2 9L21 9h-8z",
  "M2 22V12a10 10 0 0 1 20 0v10h-6V12H8v10z",
];

const svgShape = (kind, d) =>
  h(`svg.${kind}`, { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d }));

export const hasIcon = (name) => Object.hasOwn(ICON_PATHS, name);

/** Draws an icon. While a house rule is in force, `NAME.RULE` is used instead of `NAME`. */
export function icon(name) {
  const variant = (store.state?.house ?? []).map((rule) => `${name}.${rule}`).find(hasIcon);
  return svgShape("icon", ICON_PATHS[variant ?? name]);
}

export const iconFromPath = (path) => svgShape("icon", path);
export const suit = (color) =>
  svgShape("suit", SPARE_SUITS[packageColorIndex(color)] ?? SUITS[color]);
