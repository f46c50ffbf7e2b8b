// Visual effects for events: headlines over the table, flying cards and confetti.

import { bookOf, playersOf, store, update } from "./store.js";

const HEADLINE_MS = 2400;
const MAX_FLYING_CARDS = 12;
const CONFETTI_PIECES = 70;
const HEADLINE_EVENTS = [
  "called",
  "caught",
  "drank",
  "went-out",
  "scored",
  "tied",
  "round-started",
];
const CLEARS_HEADLINE = ["played", "started", "rolled", "undone", "game-started", "won"];
const layer = document.getElementById("effects");
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
let headlineTimer;

export function showEffect({ type, text, player }) {
  // A round's result and the start of the next round arrive together, so both are shown.
  const earlier = type === "round-started" && store.headline;
  if (HEADLINE_EVENTS.includes(type)) showHeadline([earlier, text].filter(Boolean).join(" "));
  if (CLEARS_HEADLINE.includes(type)) showHeadline(null);
  if (type === "card-landed") throwCard(playersOf(store.state).indexOf(player));
  if (type === "won") {
    confetti([bookOf(store.state), ...store.books].find((book) => book?.colors.length).colors);
  }
}

function showHeadline(words) {
  clearTimeout(headlineTimer);
  if (words) headlineTimer = setTimeout(() => showHeadline(null), HEADLINE_MS);
  update({ headline: words });
}

function centerOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

function throwCard(seatIndex) {
  const slot = document.querySelector(".launcher .slot");
  if (!slot || reducedMotion.matches || layer.childElementCount >= MAX_FLYING_CARDS) return;
  const [from, launcherCenter] = [centerOf(slot), centerOf(slot.closest(".launcher"))];
  const seat = document.querySelectorAll(".seat")[seatIndex];
  const to = seat ? centerOf(seat) : from.map((at, axis) => at + 3 * (at - launcherCenter[axis]));
  const piece = sprite("flying card-back");
  piece.style.fontSize = getComputedStyle(slot).fontSize;
  const spin = `${180 + Math.random() * 240}deg`;
  const path = [
    { translate: `${from[0]}px ${from[1]}px`, rotate: "0deg", scale: 0.6, opacity: 1 },
    { opacity: 1, offset: 0.85 },
    { translate: `${to[0]}px ${to[1]}px`, rotate: spin, scale: 1, opacity: 0 },
  ];
  animateAndRemove(piece, path, { duration: 600, easing: "ease-out" });
}

function confetti(colors) {
  if (reducedMotion.matches) return;
  for (let count = 0; count < CONFETTI_PIECES; count++) {
    const piece = sprite("confetti");
    piece.dataset.color = colors[count % colors.length];
    const x = Math.random() * 100;
    const path = [
      { translate: `${x}vw -5vh`, rotate: "0deg", opacity: 1 },
      { translate: `${x + Math.random() * 30 - 15}vw 105vh`, rotate: "900deg", opacity: 1 },
    ];
    animateAndRemove(piece, path, {
      duration: 2000 + Math.random() * 1500,
      delay: Math.random() * 1200,
    });
  }
}

function sprite(className) {
  return layer.appendChild(Object.assign(document.createElement("div"), { className }));
}

function animateAndRemove(piece, path, timing) {
  piece.animate(path, timing).onfinish = () => piece.remove();
}
