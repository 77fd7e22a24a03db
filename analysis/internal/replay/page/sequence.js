// The sequence diagram of some nodes. Its rows are events in their order, so its time is not to scale.

/** More than these would not be legible on a sheet of paper. */
const MOST_LIFELINES = 10, MOST_DIAGRAM_MESSAGES = 100;

/**
 * @typedef {object} Excerpt what a diagram shows
 * @property {number[]} nodes
 * @property {number} from
 * @property {number} to
 * @property {(kind: number) => boolean} shows
 */

/**
 * @typedef {object} Row one event on a lifeline
 * @property {number} time
 * @property {number} node
 * @property {number} [send] the row of sends that leaves here
 * @property {boolean} [lost]
 * @property {Row} [origin] where the message that arrives here left
 * @property {string} [text] a change of the node
 */

/**
 * @param {View} view
 * @param {Excerpt} excerpt
 * @returns {{rows: Row[], to: number}} the events, and the time up to which there was room for them
 */
function sequenceRows({film, inspector}, {nodes, from, to, shows}) {
  const {sends, receptions, changes, changeTypes} = film;
  /** @type {Row[]} */
  const messages = [];
  let count = 0;
  for (let send = countUpTo(sends, from - 1); send < sends.rows && sends.t[send] <= to; send++) {
    if (!nodes.includes(sends.node[send]) || !shows(sends.kind[send])) continue;
    const arrivals = receptionsOf(film, send).filter(row => nodes.includes(receptions.node[row]));
    const lost = film.whole && arrivals.length === 0 && nodes.includes(sends.peer[send]);
    if (arrivals.length === 0 && !lost) continue;
    count++;
    if (count > MOST_DIAGRAM_MESSAGES) {
      to = sends.t[send] - 1;
      break;
    }
    const origin = {time: sends.t[send], node: sends.node[send], send, lost};
    messages.push(origin, ...arrivals.map(row => ({time: receptions.t[row], node: receptions.node[row], origin})));
  }
  const told = nodes.flatMap(node => inspector.rows.changes[node])
    .filter(row => from <= changes.t[row] && changes.t[row] <= to)
    .filter(row => ["leader", "parent", "crash", "restart", "leave"].includes(changeTypes[changes.type[row]]))
    .filter(row => changeTypes[changes.type[row]] !== "parent" || changes.a[row] !== NOBODY)
    .sort((a, b) => a - b)
    .slice(0, 2 * MOST_DIAGRAM_MESSAGES)
    .map(row => ({time: changes.t[row], node: changes.node[row], text: inspector.describeChange(row)}));
  return {rows: [...told, ...messages].sort((a, b) => a.time - b.time), to};
}

/**
 * @param {Film} film
 * @param {number[]} nodes
 * @param {Row[]} rows
 * @param {string} caption
 * @returns {Element}
 */
function drawSequence(film, nodes, rows, caption) {
  const margin = 80, top = 44, spacing = 130, rowHeight = 15;
  const width = Math.max(margin + spacing * nodes.length, 640);
  const bottom = top + rowHeight * (rows.length + 1);
  const xOf = (/** @type {number} */ node) => margin + spacing * (nodes.indexOf(node) + 0.5);
  const placeOf = (/** @type {Row} */ row) => ({x: xOf(row.node), y: top + rowHeight * (rows.indexOf(row) + 1)});
  const lines = nodes.flatMap(node => [
    svg("path", {d: line({x: xOf(node), y: top - 10}, {x: xOf(node), y: bottom}), stroke: SOFT}),
    label(film.names[node], {class: "lifeline", x: xOf(node), y: top - 18, "font-size": 14, "font-weight": "bold"}),
  ]);
  const texts = [label(say("Time (s)"), {x: margin - 10, y: top - 18, "text-anchor": "end", fill: SOFT})];

  rows.forEach((row, i) => {
    const place = placeOf(row);
    if (row.time !== rows[i - 1]?.time) {
      const time = localNumber(seconds(row.time));
      texts.push(label(time, {x: margin - 10, y: place.y + 3, "text-anchor": "end", "font-size": 10, fill: SOFT}));
    }
    if (row.text) texts.push(...changeMarks(row.text, place));
    if (row.origin?.send !== undefined) {
      const d = arrow(placeOf(row.origin), place, 1, 0, 8);
      lines.push(svg("path", {class: "arrival", d, ...kindStyle(film.sends.kind[row.origin.send])}));
    }
    if (row.send === undefined) return;
    const heads = row.lost ? [film.sends.peer[row.send]] : rows.filter(other => other.origin === row).map(other => other.node);
    const side = Math.sign(xOf(heads[0]) - place.x);
    if (row.lost) lines.push(lostMark(place, side, film.sends.kind[row.send]));
    texts.push(sendLabel(film, row.send, place, -side));
  });

  const remarks = [caption];
  if (rows.some(row => row.lost)) remarks.push(say("×: not received by %v s.", film.to / SECOND));
  remarks.forEach((text, i) => texts.push(label(text, {x: 12, y: bottom + 20 + 15 * i, "text-anchor": "start", fill: SOFT})));
  const height = bottom + 15 + 15 * remarks.length;
  return svg("svg", {width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "Helvetica, Arial, sans-serif"},
    svg("rect", {width, height, fill: "#fff"}), ...lines, ...texts);
}

/**
 * @param {string} text
 * @param {Point} place
 * @returns {Element[]}
 */
function changeMarks(text, {x, y}) {
  const width = 5.6 * text.length + 8;
  return [
    svg("rect", {x: x - width / 2, y: y - 7, width, height: 13, rx: 3, fill: "#f6f8fa", stroke: SOFT, "stroke-width": 0.5}),
    label(text, {x, y: y + 3, "font-size": 10}),
  ];
}

/**
 * @param {Point} place
 * @param {number} side -1 for left and 1 for right
 * @param {number} kind
 * @returns {Element}
 */
function lostMark(place, side, kind) {
  const end = {x: place.x + 50 * side, y: place.y + 4};
  const d = `${line(place, end)}m-4 -4l8 8m0 -8l-8 8`;
  return svg("path", {class: "lost", d, ...kindStyle(kind), fill: "none", "stroke-dasharray": "none"});
}

/**
 * Names a message where it leaves, on the side that its arrow does not take.
 * @param {Film} film
 * @param {number} send
 * @param {Point} place
 * @param {number} side
 * @returns {Element}
 */
function sendLabel(film, send, {x, y}, side) {
  const name = film.kinds[film.sends.kind[send]].name;
  const text = label(name, {class: "sent", x: x + 4 * side, y: y + 3, "text-anchor": side > 0 ? "start" : "end"});
  const fields = fieldsOf(film, send);
  if (fields) text.append(svg("title", {}, fields.map(field => field.join(" = ")).join("\n")));
  return text;
}

/** SequenceDialog lets the viewer choose a diagram's nodes and times, and save it. */
class SequenceDialog {
  /** @param {() => {view: View, time: number, title: string}} look says what is on the screen as the dialog opens */
  constructor(look) {
    $("sequence-open").addEventListener("click", () => {
      const {view, time, title} = look();
      this.offer(view, time);
      $("sequence-choices").onchange = () => this.draw(view, title);
      this.draw(view, title);
      $("sequence").showModal();
    });
    $("sequence-save").addEventListener("click", () => downloadPicture("sequence", $("diagram").firstChild));
  }

  /**
   * Offers the election nearest to a time, among the chosen node, or its first sender, and those closest to it.
   * @param {View} view
   * @param {number} time
   */
  offer({film, world, chosen}, time) {
    const {sends, kinds} = film;
    const rows = [...sends.t.keys()].filter(row => !kinds[sends.kind[row]].upkeep);
    let first = Math.max(countUpTo(sends, time, rows) - 1, 0), last = first;
    const together = (/** @type {number} */ i) => sends.t[rows[i + 1]] - sends.t[rows[i]] <= SECOND;
    while (together(first - 1)) first--;
    while (together(last)) last++;
    $("sequence-from").value = localNumber(seconds(sends.t[rows[first]] ?? film.from));
    $("sequence-to").value = localNumber(seconds(Math.min((sends.t[rows[last]] ?? film.to) + SECOND / 10, film.to)));

    const root = chosen === NOBODY ? sends.node[rows[first]] ?? 0 : chosen;
    const nearest = world.search(root).members.slice(0, 5);
    const everPresent = [...film.names.keys()].filter(id => id === root || film.tracks[id].length > 0);
    $("sequence-nodes").replaceChildren(...everPresent.map(id =>
      html("label", {}, html("input", {type: "checkbox", value: id, checked: nearest.includes(id)}), film.names[id])));
  }

  /**
   * @param {View} view
   * @param {string} title
   */
  draw(view, title) {
    const {film, stage} = view;
    const ticked = [...$("sequence-nodes").querySelectorAll(":checked")].map(box => Number(box.value));
    const nodes = ticked.slice(0, MOST_LIFELINES);
    const [from, to] = ["sequence-from", "sequence-to"].map(id => Math.round(SECOND * typedNumber($(id).value)));
    const shows = (/** @type {number} */ kind) =>
      stage.shown.has(kind) && (!film.kinds[kind].upkeep || $("sequence-upkeep").checked);
    const found = sequenceRows(view, {nodes, from, to, shows});
    const remarks = [];
    if (!(from <= to)) remarks.push(say("Give two times in seconds, the earlier one first."));
    else if (found.rows.length === 0) remarks.push(say("Nothing passes between these nodes in that time."));
    if (ticked.length > nodes.length) remarks.push(say("Only the first %d nodes are drawn.", MOST_LIFELINES));
    if (found.to < to) remarks.push(say("Only the first %d messages are drawn.", MOST_DIAGRAM_MESSAGES));
    $("sequence-remark").textContent = remarks.join(" ");
    const caption = say("%s, from %v to %v s", title, from / SECOND, found.to / SECOND);
    $("diagram").replaceChildren(drawSequence(film, nodes, found.rows, caption));
  }
}
