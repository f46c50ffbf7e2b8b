// Players' names: parsing them as typed, and shortening them so that no two look alike.

import { h } from "./dom.js";
import { t } from "./messages.js";

const SUFFIX_LETTERS = 3;
const measuringContext = document.createElement("canvas").getContext("2d");
const MEASURING_FONT_PX = 100;
const { fontFamily } = getComputedStyle(document.documentElement);
measuringContext.font = `700 ${MEASURING_FONT_PX}px ${fontFamily}`;

export const widthEm = (text) => measuringContext.measureText(text).width / MEASURING_FONT_PX;
const lettersOf = (name) => name.match(/\P{M}\p{M}*/gu) ?? [];

/** Splits typed text into names. "Dee, Eve and Fay" is three people, and "R&B" is one. */
export function splitNames(text) {
  const joiners = ["and", t("page.names.and")].join("|");
  const names = text.split(new RegExp(`[,;]|(?:^|\\s)&|&(?:\\s|$)|\\s(?:${joiners})\\s`));
  return names.map((name) => name.trim().replace(/\s+/g, " ")).filter(Boolean);
}

/** Parses text that should hold one name. Returns `{name, error}`. */
export function parseOneName(text, taken) {
  const [name = "", ...others] = splitNames(text);
  return { name, error: others.length ? t("page.names.one-only") : nameError(name, taken) };
}

export const isSameName = (one, other) => one.toLowerCase() === other.toLowerCase();

/** Returns the reason why a name cannot be used, or false. The daemon makes further checks. */
export function nameError(name, taken = []) {
  if (/^[-\u2013\u2014]/.test(name)) return t("page.names.dash", { name });
  return taken.some((other) => isSameName(name, other)) && t("page.names.taken", { name });
}

/**
 * Shortens `name` to fit `roomEm` of bold text, while keeping it distinct from the other names in
 * `everyone`, as in "Alex…ra" and "Alex…er".
 */
export function shortName(name, everyone, roomEm) {
  const shorten = (one) => truncate(one, distinguishingSuffix(one, everyone, roomEm), roomEm);
  const short = shorten(name);
  const isAlike = everyone.some((other) => other !== name && shorten(other) === short);
  return isAlike ? truncate(name, String(everyone.indexOf(name) + 1), roomEm) : short;
}

export function nameTag(name, everyone, roomEm) {
  return h("bdi.name", shortName(name, everyone, roomEm));
}

function truncate(name, ending, roomEm) {
  if (widthEm(name) <= roomEm) return name;
  const letters = lettersOf(name);
  const shortened = () => `${letters.join("").trimEnd()}…${ending}`;
  while (letters.length > 1 && widthEm(shortened()) > roomEm) letters.pop();
  return shortened();
}

/** Returns a few letters that tell `name` apart from the names that start the same way. */
function distinguishingSuffix(name, everyone, roomEm) {
  const beginning = truncate(name, "", roomEm).slice(0, -1);
  const similarNames = everyone.filter((other) => other !== name && other.startsWith(beginning));
  if (!similarNames.length) return "";
  const letters = lettersOf(name);
  const isShared = (length) =>
    similarNames.some((other) => other.startsWith(letters.slice(0, length).join("")));
  const firstDifference = letters.findIndex((_, place) => !isShared(place + 1));
  if (firstDifference < 0) return letters.slice(-SUFFIX_LETTERS).join("");
  const wordStart = letters.lastIndexOf(" ", firstDifference) + 1;
  const from = firstDifference - wordStart < SUFFIX_LETTERS ? wordStart : firstDifference;
  return letters.slice(from, from + SUFFIX_LETTERS).join("");
}
