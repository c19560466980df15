// What the browser itself remembers: forms and preferences. Games, runs and practice records are the server's.

const VERSION = 1;

/** @type {Map<string, object>} */
const kept = new Map();

/**
 * @template {object} T
 * @param {string} name
 * @param {T} defaults
 * @returns {T} as it was when the page was last left
 */
export function remembered(name, defaults) {
  const key = `oddsmith ${VERSION} ${name}`;
  const state = { ...defaults, ...stored(key) };
  kept.set(key, state);
  return state;
}

/**
 * @param {string} key
 * @returns {object}
 */
function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "{}");
  } catch {
    return {}; // the user has forbidden pages to store anything
  }
}

function keepAll() {
  for (const [key, state] of kept) {
    try {
      localStorage.setItem(key, JSON.stringify(state));
    } catch {
      localStorage.removeItem(key); // it holds uploads that are too large, and an older copy would mislead
    }
  }
}

addEventListener("pagehide", keepAll);
addEventListener("blur", keepAll); // for a new tab
