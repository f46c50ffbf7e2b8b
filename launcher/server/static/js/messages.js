// Translation. All text on the page comes from the daemon's catalogue, in this phone's language.

import { loadSetting, saveSetting } from "./storage.js";

const PARAMETER = /\{(\w+)(?::(\w+))?\}/g;
let catalogue = null;

/** Returns the language picked in the menu, or "" to follow the browser. */
export const chosenLanguage = () => loadSetting("language", "");
export const chooseLanguage = (language) => saveSetting("language", language);
export const wantedLanguages = () => [chosenLanguage(), ...navigator.languages].filter(Boolean);

export function useCatalogue(loaded) {
  catalogue = loaded;
  document.documentElement.lang = locale();
}

export const hasCatalogue = () => catalogue !== null;
export const language = () => catalogue.language;
export const tableLanguage = () => catalogue.table;
export const languageNames = () => catalogue.languages;
export const hasMessage = (id) => Object.hasOwn(catalogue.messages, id);
const locale = () => catalogue.language.replace("_", "-");
const pluralForm = (count) => catalogue.plurals[count < 200 ? count : 100 + (count % 100)];

/** Translates a message and fills in its parameters. `count` chooses the plural form. */
export function t(id, parameters = {}) {
  if (!hasMessage(id)) console.error(`The catalogue has no ${id}`);
  const message = catalogue.messages[id] ?? id;
  const text = Array.isArray(message) ? message[pluralForm(Math.abs(parameters.count))] : message;
  return text.replace(PARAMETER, (_, name, style) => {
    if (!(name in parameters)) console.error(`${id} needs ${name}`);
    return style === "cap" ? capitalized(String(parameters[name])) : parameters[name];
  });
}

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const formatList = (items) => new Intl.ListFormat(locale()).format(items);

export function formatDateTime(date) {
  // The browser's language tag includes the region, which decides the order of day and month.
  const regional = navigator.languages.find((tag) => tag.startsWith(`${locale()}-`));
  const style = { dateStyle: "medium", timeStyle: "short" };
  return new Intl.DateTimeFormat(regional ?? locale(), style).format(date);
}

export function formatDrinks(state, count) {
  return `${count} ${pluralForm(count) === pluralForm(1) ? state.drink : state.drinks_word}`;
}
