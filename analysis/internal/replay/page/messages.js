// Single messages: where each is drawn, and what it holds.

/** The film's number for a text or a time that there is none of. */
const UNKNOWN = -1;
const MOST_CAPTIONS = 40;

/**
 * @param {Point} pixel
 * @param {Point} from
 * @param {Point} to
 * @returns {number} the distance to the line between two points
 */
function distanceToLine(pixel, from, to) {
  const dx = to.x - from.x, dy = to.y - from.y;
  const share = clamp(((pixel.x - from.x) * dx + (pixel.y - from.y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(from.x + share * dx - pixel.x, from.y + share * dy - pixel.y);
}

/**
 * @param {Stage} stage
 * @param {Point} pixel
 * @returns {Message | null} the message drawn there, unless a node covers it
 */
function messageAt(stage, pixel) {
  const {places, radius} = stage;
  if (places.some(place => Math.hypot(place.x - pixel.x, place.y - pixel.y) <= radius + 2)) return null;
  let nearest = null;
  let least = 7;
  for (const message of stage.messages) {
    const distance = distanceToMessage(stage, pixel, message);
    if (distance < least) [nearest, least] = [message, distance];
  }
  return nearest;
}

/**
 * Measures to the arrow or the rings that Stage draws. Of arrows on one link, the one with the nearest head wins.
 * @param {Stage} stage
 * @param {Point} pixel
 * @param {Message} message
 * @returns {number}
 */
function distanceToMessage(stage, pixel, message) {
  const from = stage.places[message.from], tip = tipOf(stage, message);
  if (message.to === NOBODY) return Math.abs(Math.hypot(from.x - pixel.x, from.y - pixel.y) - (stage.radius + 10));
  return distanceToLine(pixel, from, tip) + Math.hypot(tip.x - pixel.x, tip.y - pixel.y) / 200;
}

/**
 * @param {Stage} stage
 * @param {Message} message
 * @returns {Point} the tip of its arrow, or the top of its rings
 */
function tipOf({places, radius}, message) {
  const from = places[message.from], to = places[message.to];
  if (message.to === NOBODY) return {x: from.x, y: from.y - radius - 9};
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const shortest = Math.min(1.5 * radius + 9, length / 2);
  const share = (shortest + (message.progress ?? 0) * Math.max(length - radius - 1 - shortest, 0)) / length;
  return {x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y)};
}

/**
 * Writes their kinds beside a few messages, where there is room. Upkeep, which would only flicker, has its dashes.
 * @param {Stage} stage
 * @param {Message[]} messages
 * @returns {Element[]}
 */
function messageCaptions(stage, messages) {
  const named = messages.filter(({kind}) => !stage.film.kinds[kind].upkeep);
  if (named.length > MOST_CAPTIONS) return [];
  const taken = stage.places.map(({x, y}) => ({x, y, half: stage.radius}));
  return named.flatMap(message => {
    const {name} = stage.film.kinds[message.kind], tip = tipOf(stage, message);
    const box = {x: tip.x, y: tip.y - 12, half: 3 * name.length};
    if (taken.some(other => Math.abs(other.x - box.x) < other.half + box.half && Math.abs(other.y - box.y) < 16)) return [];
    taken.push(box);
    return [label(name, {x: box.x, y: box.y + 4, stroke: "#fff", "stroke-width": 3, "paint-order": "stroke"})];
  });
}

/**
 * @param {Film} film
 * @param {Message} message
 * @returns {number[]} its rows of sends; several if its node sent more than one such message at that instant
 */
function sendsOf({sends}, {from, to, kind, sent}) {
  const rows = [];
  for (let row = countUpTo(sends, sent - 1); row < sends.rows && sends.t[row] === sent; row++) {
    const reaches = sends.peer[row] === to || sends.peer[row] === NOBODY;
    if (sends.node[row] === from && sends.kind[row] === kind && reaches) rows.push(row);
  }
  return rows;
}

/**
 * @param {Film} film
 * @param {number} row of sends
 * @returns {number[]} the rows of its receptions
 */
function receptionsOf({sends, receptions, longestDelay}, row) {
  const sent = sends.t[row], to = sends.peer[row], rows = [];
  const end = countUpTo(receptions, sent + longestDelay);
  for (let other = countUpTo(receptions, sent - 1); other < end; other++) {
    const same = receptions.t[other] - receptions.delay[other] === sent &&
      receptions.peer[other] === sends.node[row] && receptions.kind[other] === sends.kind[row];
    if (same && (to === NOBODY || to === receptions.node[other])) rows.push(other);
  }
  return rows;
}

/**
 * @param {Film} film
 * @param {number} row of sends
 * @returns {Pair[] | null} null if they are not known
 */
function fieldsOf({sends, texts}, row) {
  if (sends.fields[row] === UNKNOWN) return null;
  const unnamed = new Map([["#numbers", say("As numbers")], ["#bytes", say("As bytes")]]);
  return texts[sends.fields[row]].split("\n").filter(Boolean).map(line => {
    const [name, value] = line.split("\t");
    return [unnamed.get(name) ?? name, value];
  });
}

/**
 * @param {Film} film
 * @param {Message} message
 * @returns {Pair[]} who sent it to whom, and when
 */
function envelopeOf(film, message) {
  const {names, sends, receptions} = film;
  const [row] = sendsOf(film, message);
  const broadcast = row !== undefined && sends.peer[row] === NOBODY;
  /** @type {Pair[]} */
  const pairs = [
    [say("Sender"), names[message.from]],
    [say("Addressee"), broadcast ? say("all in range") : names[message.to]],
    [say("Sent at"), say("%.6f s", message.sent / SECOND)],
  ];
  if (row === undefined) return pairs;
  const arrivals = receptionsOf(film, row).map(other =>
    say("%s after %.1f ms", names[receptions.node[other]], receptions.delay[other] / 1000));
  if (arrivals.length > 0 || film.whole) pairs.push([say("Received by"), arrivals.join("; ") || say("nobody so far")]);
  pairs.push([say("Size"), say("%d B", sends.bytes[row])]);
  return pairs;
}

/**
 * @param {Film} film
 * @param {number[]} rows a node's rows of insides
 * @param {number} time
 * @returns {{variables: Pair[], timers: Pair[]}}
 */
function insidesAt({insides, texts}, rows, time) {
  /** @type {Map<number, number>[]} the latest row of each variable, and of each timer */
  const latest = [new Map(), new Map()];
  for (const row of rows) {
    if (insides.t[row] > time) break;
    latest[insides.timer[row]].set(insides.name[row], row);
  }
  const [variables, timers] = latest.map(found => [...found.values()].filter(row => insides.value[row] !== UNKNOWN));
  const left = (/** @type {number} */ row) => Math.max(insides.t[row] + insides.value[row] - time, 0) / SECOND;
  return {
    variables: variables.map(row => [texts[insides.name[row]], texts[insides.value[row]]]),
    timers: timers.map(row => [texts[insides.name[row]], say("runs out in %.3f s", left(row))]),
  };
}
