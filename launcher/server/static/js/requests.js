// Requests that screens make: data that is not in the state, and files to download.

import { actionProps } from "./commands.js";
import { apiUrl, get } from "./connection.js";
import { h } from "./dom.js";
import { t } from "./messages.js";
import { notify, store, update } from "./store.js";

const RETRY_MS = 2000;
const responses = new Map();

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const clearFetched = () => responses.clear();

/**
 * Draws `view(response)`, or a loading message until the response arrives. It fetches again after
 * each reconnection, so a screen recovers from being offline or from a change of token.
 */
export function fetched(path, query, view) {
  const key = JSON.stringify([path, query, store.connections]);
  if (!responses.has(key)) load(key, path, query);
  const response = responses.get(key);
  return response ? view(response) : h("p.hint", t("page.loading"));
}

async function load(key, path, query) {
  responses.set(key, null);
  try {
    responses.set(key, await get(path, query));
  } catch {
    await sleep(RETRY_MS);
    responses.delete(key);
  }
  update();
}

const KEEP_BLOB_MS = 60_000; // A browser reads the file some time after the click.
const runningDownloads = new Set();

/** Draws a button that saves a file which the daemon must make first, and may refuse to make. */
export function downloadButton(path, label) {
  const disabled = runningDownloads.has(path);
  const props = { ...actionProps(path, () => download(path)), disabled };
  return h("button.button", props, disabled ? t("page.loading") : label);
}

async function download(path) {
  runningDownloads.add(path);
  update();
  try {
    const response = await fetch(apiUrl(path));
    if (response.ok) saveFile(await response.blob(), response.headers);
    else notify((await response.json()).error.message);
  } catch {
    notify(t("page.tap.unanswered"));
  }
  runningDownloads.delete(path);
  update();
}

function saveFile(blob, headers) {
  if (headers.has("launcher-warning")) notify(decodeURIComponent(headers.get("launcher-warning")));
  const name = headers.get("content-disposition").split('"')[1];
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_BLOB_MS);
}
