// Values that this phone keeps in local storage. If storage is full or forbidden, they are kept in
// memory until the page closes.

const inMemory = new Map();

export function loadSetting(key, fallback) {
  try {
    return inMemory.get(key) ?? JSON.parse(localStorage.getItem(`launcher.${key}`)) ?? fallback;
  } catch {
    return fallback;
  }
}

export function saveSetting(key, value) {
  try {
    localStorage.setItem(`launcher.${key}`, JSON.stringify(value));
  } catch {
    inMemory.set(key, value);
  }
}
