// The page's language. Its texts are formats for Go's package fmt, translated in internal/lang/catalogue.

/** @type {Record<string, {other: string, one?: string, arg?: number}>} */
const WORDS = JSON.parse(document.getElementById("words")?.textContent ?? "{}");
const LANGUAGE = document.documentElement.lang;
const PLURALS = new Intl.PluralRules(LANGUAGE);
const DECIMAL_POINT = (0.5).toLocaleString(LANGUAGE)[1];

/**
 * Translates a format and fills it in.
 * @param {string} format written out in the call, where the catalogue's test finds it
 * @param {...(string | number)} values
 * @returns {string}
 */
function say(format, ...values) {
  const entry = WORDS[format] ?? {other: format};
  const singular = entry.one && PLURALS.select(Number(values[(entry.arg ?? 1) - 1])) === "one";
  const form = singular && entry.one || entry.other;
  let next = 0;
  return form.replace(/%(?:\.(\d))?(?:\[(\d)\])?([a-z%])/g, (_, decimals, position, verb) => {
    if (verb === "%") return "%";
    next = position ? Number(position) : next + 1;
    const value = values[next - 1];
    if (typeof value === "string") return value;
    return localNumber(decimals ? value.toFixed(Number(decimals)) : value);
  });
}

/**
 * @param {string | number} number
 * @returns {string} the number with the language's decimal separator
 */
function localNumber(number) {
  return String(number).replace(".", DECIMAL_POINT);
}

/**
 * @param {string} text a number as it was typed, with a point or a comma
 * @returns {number} NaN if it is none
 */
function typedNumber(text) {
  return text.trim() === "" ? NaN : Number(text.replace(",", "."));
}

/**
 * @param {string} state a node's state or standing; an algorithm's own states are not translated
 * @returns {string}
 */
function stateName(state) {
  const names = new Map([
    ["idle", say("idle")], ["electing", say("electing")], ["crashed", say("crashed")], ["absent", say("absent")],
  ]);
  return names.get(state) ?? state;
}
