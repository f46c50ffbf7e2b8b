// Draws cards and die faces. A card is given by its name in the API, such as "red 5" or "wild".

import { h } from "./dom.js";
import { hasIcon, icon, iconFromPath, suit } from "./icons.js";
import { t } from "./messages.js";
import { colorName } from "./phrases.js";

export function readCard(book, name) {
  const words = name.split(" ");
  const face = book.faces.find((candidate) => candidate.name === words.at(-1));
  const color = words.length > 1 ? words[0] : null;
  const label = color
    ? t("card.colored", { color: colorName(color), face: face.title })
    : face.title;
  return { name, words, face, color, label };
}

/** Returns the name of every distinct card in the deck. */
export function everyCard({ faces, colors }) {
  return faces.flatMap(({ name, wild }) =>
    wild ? name : colors.map((color) => `${color} ${name}`),
  );
}

export const isNumber = (face) => /^\d+$/.test(face.name);

function colorWheel(colors) {
  return h(
    "span.wheel",
    colors.map((color) => h("span", { "data-color": color })),
  );
}

function facePicture(book, face) {
  if (isNumber(face)) return h("span.number", { "data-number": face.name }, face.name);
  if (face.drawing) return iconFromPath(face.drawing);
  if (hasIcon(face.name)) return icon(face.name);
  const amount = /\d+$/.exec(face.name);
  if (amount) return h("span.amount", `+${amount}`);
  return face.wild ? colorWheel(book.colors) : icon("card");
}

/** Draws one card. `selector` is the tag to use: "button" to tap it, or "div" only to show it. */
export function card(selector, book, { face, color }, props) {
  return h(
    `${selector}.card`,
    { "data-color": color ?? (face.wild ? "wild" : "plain"), ...props },
    color && suit(color),
    facePicture(book, face),
    !isNumber(face) && h("span.caption", face.title),
  );
}

export function dieFace(book, face) {
  if (book.colors.includes(face)) return h("span.die-face", { "data-color": face }, suit(face));
  const mark = /\d/.test(face) ? face : colorWheel(book.colors);
  return h("span.die-face", { "data-color": "plain" }, mark);
}
