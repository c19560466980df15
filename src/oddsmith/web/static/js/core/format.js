// Figures in words.

/**
 * @param {number} value
 * @param {number} [digits] without them, as many as it needs, up to two
 */
export function plain(value, digits) {
  const places = { minimumFractionDigits: digits ?? 0, maximumFractionDigits: digits ?? 2 };
  return value.toLocaleString("en", { ...places, signDisplay: "negative" }).replace("-", "−");
}

/**
 * @param {number} value
 * @param {number} [digits]
 */
export function signed(value, digits) {
  const text = plain(value, digits);
  return value > 0 && /[1-9]/.test(text) ? `+${text}` : text;
}

/**
 * @param {number} share
 * @param {number} [digits]
 */
export function percent(share, digits = 1) {
  return `${plain(100 * share, digits)}%`;
}

/**
 * @param {number} count
 * @param {string} thing
 * @param {string} [things]
 */
export function counted(count, thing, things = `${thing}s`) {
  return `${plain(count)} ${count === 1 ? thing : things}`;
}

/** @param {number} seconds since 1970 */
export function when(seconds) {
  return new Date(1000 * seconds).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {string} rules
 * @param {string | null} deck
 */
export function withDeck(rules, deck) {
  return deck && deck !== "default" ? `${rules}, deck ${deck}` : rules;
}
