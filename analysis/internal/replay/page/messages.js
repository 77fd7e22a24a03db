// Single messages: where each is drawn, and what it holds.

/** The film's number for a text or a time that there is none of. */
const UNKNOWN = -1;
/** So many messages at once get a caption, which has their fields if those take at most so many letters. */
const MOST_CAPTIONS = 40, LONGEST_CAPTION = 20;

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
 * @param {Message} message
 * @returns {string} what tells it from the others
 */
function keyOf({from, to, kind, sent}) {
  return [from, to, kind, sent].join();
}

/**
 * @param {Message[]} messages as they are drawn, where one that has just left is there twice
 * @returns {Message[]} each of them once
 */
function distinct(messages) {
  return [...new Map(messages.map(message => [keyOf(message), message])).values()];
}

/**
 * @param {Film} film
 * @param {Message} message
 * @returns {string} its kind and, if they are few and short, its fields
 */
function captionOf(film, message) {
  const {name} = film.kinds[message.kind], rows = sendsOf(film, message);
  const fields = (rows.length === 1 && fieldsOf(film, rows[0]) || []).map(field => field.join(" ")).join(", ");
  return fields && fields.length <= LONGEST_CAPTION ? `${name} (${fields})` : name;
}

/**
 * Writes captions beside a few messages, where there is room. Upkeep, which would only flicker, has its dashes.
 * @param {Stage} stage
 * @param {Message[]} messages
 * @returns {Element[]}
 */
function messageCaptions(stage, messages) {
  const named = distinct(messages.filter(({kind}) => !stage.film.kinds[kind].upkeep));
  const taken = stage.places.map(({x, y}) => ({x, y, half: stage.radius}));
  const captions = (named.length > MOST_CAPTIONS ? [] : named).flatMap(message => {
    const text = captionOf(stage.film, message), tip = tipOf(stage, message), half = 3 * text.length;
    const box = [-12, 14].map(dy => ({x: tip.x, y: tip.y + dy, half}))
      .concat([-1, 1].map(side => ({x: tip.x + side * (half + stage.radius + 2), y: tip.y, half})))
      .find(({x, y}) => !taken.some(other => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 16));
    if (!box) return [];
    taken.push(box);
    return [label(text, {x: box.x, y: box.y + 4, stroke: "#fff", "stroke-width": 3, "paint-order": "stroke"})];
  });
  const {picked} = stage, drawn = picked && distinct(messages).find(message => keyOf(message) === keyOf(picked));
  return drawn ? [...captions, messageCard(stage, drawn)] : captions;
}

/**
 * @param {Stage} stage
 * @param {Message} message
 * @returns {Element} all its fields, in a box that points at it
 */
function messageCard(stage, message) {
  const {film} = stage, tip = tipOf(stage, message);
  const fields = sendsOf(film, message).flatMap(row => fieldsOf(film, row) ?? []);
  const lines = [film.kinds[message.kind].name, ...fields.slice(0, 10).map(field => field.join(" = "))]
    .map(text => text.length > 36 ? `${text.slice(0, 35)}…` : text);
  const width = 12 + 7.3 * Math.max(...lines.map(text => text.length)), height = 8 + 15 * lines.length;
  // Of the places round the tip, take the one that hides the fewest nodes, and of those the nearest.
  const spots = [20, 70, 130].flatMap(gap => [[1, -1], [-1, -1], [1, 1], [-1, 1]].map(([right, down]) => ({
    x: clamp(tip.x + right * (gap + width / 2) - width / 2, 2, stage.width - width - 2),
    y: clamp(tip.y + down * (14 + height / 2) - height / 2, 2, stage.height - height - 2),
  })));
  const hidden = (/** @type {Point} */ spot) => [tip, ...stage.places].filter(place =>
    Math.abs(place.x - spot.x - width / 2) < width / 2 + 12 && Math.abs(place.y - spot.y - height / 2) < height / 2 + 12).length;
  const {x, y} = spots.reduce((best, spot) => hidden(spot) < hidden(best) ? spot : best), {stroke} = kindStyle(message.kind);
  return svg("g", {class: "card", "font-family": "monospace"},
    svg("path", {d: line(tip, {x: x + width / 2, y: y + height / 2}), stroke}),
    svg("rect", {x, y, width, height, rx: 4, fill: "#fff", stroke}),
    ...lines.map((text, i) =>
      label(text, {x: x + 6, y: y + 15 * (i + 1), "text-anchor": "start", "font-size": 12, "font-weight": i ? 400 : 700})));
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
