// One algorithm's run, whose film grows as the server sends its pieces.

/** How long a message is taken to be on its way until some have arrived. */
const FIRST_DELAY = 4000;

/**
 * @param {Piece} piece the first of a run
 * @returns {LiveFilm}
 */
function beginFilm(piece) {
  const {head} = piece;
  /** @type {any} */
  const film = {...head, kinds: head.kinds ?? [], size: head.names.length, texts: [], chains: [], longestDelay: 0};
  Object.assign(film, {whole: true, insidesUntil: Infinity, tracks: head.names.map(() => [])});
  for (const name of TABLES) film[name] = {rows: 0, ...Object.fromEntries(piece[name].names.map(column => [column, []]))};
  extendFilm(film, piece);
  return film;
}

/** @type {TableName[]} */
const TABLES = ["changes", "legs", "sends", "receptions", "insides", "wrong", "frames"];

/**
 * Adds a piece's rows. Their times and positions come as steps from those before.
 * @param {LiveFilm} film
 * @param {Piece} piece
 */
function extendFilm(film, piece) {
  const {legs, receptions, tracks} = film;
  const firstLeg = legs.rows, firstReception = receptions.rows;
  for (const text of piece.texts) film.texts.push(text);
  for (const chain of piece.chains) film.chains.push(chain);
  for (const name of TABLES) {
    const {names, rows, packed} = piece[name];
    const table = film[name], added = readColumns(names, rows, fromBase64(packed));
    const latest = table.t[table.rows - 1] ?? 0;
    for (const column of names) {
      for (const cell of added[column]) table[column].push(column === "t" ? latest + cell : cell);
    }
    table.rows += rows;
  }
  for (let row = firstLeg; row < legs.rows; row++) {
    const track = tracks[legs.node[row]], last = track[track.length - 1];
    if (last !== undefined) {
      legs.x[row] += legs.x[last] + legs.dx[last];
      legs.y[row] += legs.y[last] + legs.dy[last];
    }
    track.push(row);
  }
  for (let row = firstReception; row < receptions.rows; row++) {
    film.longestDelay = Math.max(film.longestDelay, receptions.delay[row]);
  }
}

class Lane extends View {
  /**
   * @param {Element} parent
   * @param {string} title
   * @param {Piece} piece the first of the run
   * @param {number} now the time that the run has reached
   */
  constructor(parent, title, piece, now) {
    const canvas = svg("svg", {class: "stage", role: "application", tabindex: 0, "aria-label": say("The network"), "font-family": "Helvetica, Arial, sans-serif"});
    const score = html("p", {className: "score"});
    const caveat = html("p", {className: "caveat"});
    const element = html("div", {className: "lane"}, score, canvas, caveat);
    parent.append(element);
    const film = beginFilm(piece);
    film.to = now;
    super(canvas, film);
    this.film = film;
    this.title = title;
    this.element = element;
    this.score = score;
    this.caveat = caveat;
    /** @type {number[]} the rows of sends that are not upkeep */
    this.electionSends = [];
    /** @type {number[]} how long the latest of them took to arrive */
    this.delays = [];
    this.typicalDelay = FIRST_DELAY;
    this.noteMessages(0, 0);
    film.underWay = time => this.underWay(time);

    // A room watches this page, so its nodes are larger and its links darker than a replay's.
    const present = film.tracks.filter(track => track.length > 0).length;
    this.stage.radius = clamp(75 / Math.sqrt(present), 5, 14);
    this.stage.innerSize = Math.min(2.6 * this.stage.radius / Math.max(...film.names.map(name => name.length)), 13);
    this.stage.links.setAttribute("stroke", "#aab3bf");
    this.cuts = svg("path", {class: "cuts", fill: "none", stroke: WRONG, "stroke-width": 1.5, "stroke-dasharray": "3 5"});
    canvas.prepend(this.cuts);
  }

  /**
   * @param {Piece} piece
   * @param {number} now
   */
  extend(piece, now) {
    const {film, inspector} = this;
    const known = Object.fromEntries(TABLES.map(name => [name, film[name].rows]));
    extendFilm(film, piece);
    film.to = now;
    for (const name of TABLES) {
      for (let row = known[name]; inspector.rows[name] && row < film[name].rows; row++) {
        inspector.rows[name][film[name].node[row]].push(row);
      }
    }
    this.noteMessages(known.sends, known.receptions);
  }

  /**
   * @param {number} firstSend
   * @param {number} firstReception
   */
  noteMessages(firstSend, firstReception) {
    const {sends, receptions, kinds} = this.film;
    for (let row = firstSend; row < sends.rows; row++) {
      if (!kinds[sends.kind[row]].upkeep) this.electionSends.push(row);
    }
    for (let row = firstReception; row < receptions.rows; row++) {
      if (!kinds[receptions.kind[row]].upkeep) this.delays.push(receptions.delay[row]);
    }
    this.delays = this.delays.slice(-100);
    const median = [...this.delays].sort((a, b) => a - b)[this.delays.length >> 1];
    this.typicalDelay = Math.max(median ?? FIRST_DELAY, 1000);
  }

  /**
   * Lists what has left lately and has not arrived. Since nobody knows yet when it will, it slows down short of its goal.
   * @param {number} time
   * @returns {Message[]}
   */
  underWay(time) {
    const {sends, receptions, longestDelay} = this.film;
    const since = time - 5 * this.typicalDelay;
    const arrived = new Set();
    for (let row = countUpTo(receptions, since), end = countUpTo(receptions, time + longestDelay); row < end; row++) {
      const message = [receptions.t[row] - receptions.delay[row], receptions.peer[row], receptions.kind[row]].join();
      arrived.add(`${message},${receptions.node[row]}`).add(`${message},${NOBODY}`);
    }
    const messages = [];
    for (let row = countUpTo(sends, since), end = countUpTo(sends, time); row < end; row++) {
      const sent = sends.t[row], from = sends.node[row], kind = sends.kind[row], to = sends.peer[row];
      const progress = 0.9 * (1 - Math.exp(-1.5 * (time - sent) / this.typicalDelay));
      if (!arrived.has([sent, from, kind, to].join())) messages.push({from, to, kind, sent, progress});
    }
    return messages;
  }

  /** @returns {boolean} whether the leaders are as the algorithm promises, at the time last drawn */
  settled() {
    const {live, right, leaders, components, electing} = this.world.census();
    if (electing > 0 && !this.film.untold) return false;
    if (this.film.promise === "nothing") return false;
    return this.film.promise === "uniqueness" ? leaders === components : right === live;
  }

  /**
   * @param {number} time
   * @param {[number, number][]} cuts the pairs that the viewer has cut apart
   */
  drawOverlay(time, cuts) {
    const {film, world, stage, inspector} = this;
    const shown = cuts.filter(pair => pair.every(id => world.nodes[id].present));
    this.cuts.setAttribute("d", shown.map(([a, b]) => line(stage.places[a], stage.places[b])).join(""));

    const census = world.census();
    const messages = countUpTo(film.sends, time, this.electionSends);
    const verdict = time > film.start ? inspector.verdict(census, time) : {text: say("Not started"), mood: ""};
    fill(this.score, [
      ["b", "", this.title],
      ["span", "messages", say("%d messages", messages)],
      ["span", "remark", say("and %d of upkeep", countUpTo(film.sends, time) - messages)],
      ["span", "frames", say("%d frames", film.frames.count[countUpTo(film.frames, time) - 1] ?? 0)],
      ["span", "break", ""],
      ["span", `verdict ${verdict.mood}`, verdict.text],
      ["span", "leaders", say("%d leaders", census.leaders)],
    ], ([tag, className, text]) => html(tag, {className}, text));
  }

  /**
   * @param {Point} pixel
   * @param {[number, number][]} cuts
   * @returns {[number, number] | undefined} the link or the cut there
   */
  linkAt(pixel, cuts) {
    const {places} = this.stage;
    /** @type {[number, number][]} */
    const pairs = [...cuts];
    this.world.adjacent.forEach((peers, id) => peers.forEach(peer => peer > id && pairs.push([id, peer])));
    const distance = (/** @type {number[]} */ [a, b]) => distanceToLine(pixel, places[a], places[b]);
    return pairs.filter(pair => distance(pair) < 10).sort((a, b) => distance(a) - distance(b))[0];
  }

  /**
   * @param {Point} pixel
   * @returns {number[]} its place in whole metres, or in centimetres where a metre is many pixels
   */
  metresAt({x, y}) {
    const {centre, scale, width, height} = this.stage;
    const place = [centre.x + (x - width / 2) / scale, centre.y - (y - height / 2) / scale];
    return place.map(metres => Number(metres.toFixed(scale > 3 ? 2 : 0)));
  }

  /**
   * Shows the area and all the nodes, with room around them to drag a node to.
   * @param {number[] | null} area its left, bottom, right and top
   */
  fit(area) {
    const box = this.stage.boundingBox(), room = this.film.range / 8;
    const [left, bottom, right, top] = area ?? [box.left, box.bottom, box.right, box.top];
    this.stage.box = {
      left: Math.min(box.left, left) - room, right: Math.max(box.right, right) + room,
      bottom: Math.min(box.bottom, bottom), top: Math.max(box.top, top),
    };
    this.stage.fit();
  }
}
