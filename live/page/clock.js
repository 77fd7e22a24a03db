// The time on the screen. The run goes on only as far as the page asks, so it stops when the page does.

/** The real microseconds by which the run is kept ahead of the screen, so that an answer may come late. */
const LEAD = 150_000;
/** The automatic speed while leaders are wrong and no message is on its way. It rises through a long silence. */
const HURRY = 5, FASTEST = 30;
/** The real microseconds that the automatic speed gives a typical message. */
const FLIGHT = 400_000;

class Clock {
  /** @param {(until: number, stop: string) => Promise<void>} advance asks the server to go on */
  constructor(advance) {
    this.advance = advance;
    /** @type {Lane[]} */
    this.lanes = [];
    this.time = 0;
    /** reached is how far the run has been made. */
    this.reached = 0;
    /** rewound means that the viewer has gone back, so that an action changes the past. */
    this.rewound = false;
    /** actedAt is when the viewer last changed the network. */
    this.actedAt = 0;
    this.playing = false;
    this.ended = false;
    this.asking = false;
    /** speed is simulated seconds per second, or "auto". */
    this.speed = "auto";
    this.trail = 0;
  }

  /** @param {number} time */
  seek(time) {
    this.time = clamp(time, 0, this.reached);
    this.rewound = this.time < this.reached;
    this.trail = 0;
  }

  /** @param {boolean} playing */
  play(playing) {
    this.playing = playing;
    this.time = Math.round(this.time);
    this.trail = 0;
  }

  /** @param {number} elapsed real microseconds */
  run(elapsed) {
    const {speed, stop} = this.speed === "auto" ? this.pace() : {speed: Number(this.speed), stop: Infinity};
    this.time = Math.min(this.time + elapsed * speed, stop, this.reached);
    this.trail = Math.min(speed, 1) * 0.1 * SECOND;
    if (this.ended && this.time === this.reached) this.play(false);
    if (stop >= this.reached) this.keepAhead(speed);
  }

  /** @param {number} speed */
  async keepAhead(speed) {
    if (this.ended || this.asking || this.time + speed * LEAD * 0.7 < this.reached) return;
    this.rewound = false;
    const unsettled = this.speed === "auto" && this.lanes.some(lane => !lane.settled());
    await this.ask(this.time + speed * LEAD, unsettled ? "election" : "");
    // A run that is falling behind does not wait for the next frame.
    if (this.playing && this.speed !== "auto") this.keepAhead(Number(this.speed));
  }

  /**
   * @param {number} until
   * @param {string} stop the messages at whose first the run stops early: "election", "any" or ""
   */
  async ask(until, stop) {
    this.asking = true;
    await this.advance(Math.ceil(until), stop);
    this.asking = false;
  }

  /**
   * Slows down for the messages of an election, hurries through its silences, and otherwise keeps to real time.
   * @returns {{speed: number, stop: number}}
   */
  pace() {
    const busy = this.lanes.filter(lane => !lane.settled());
    let speed = busy.length > 0 ? FASTEST : 1, stop = Infinity;
    for (const {film, stage, typicalDelay, electionSends} of busy) {
      const matters = (/** @type {Message} */ {kind}) => stage.shown.has(kind) && !film.kinds[kind].upkeep;
      if (messagesAt(film, this.time, 0).some(matters)) speed = Math.min(speed, typicalDelay / FLIGHT);
      const next = countUpTo(film.sends, this.time, electionSends), {changes} = film;
      const silentSince = film.sends.t[electionSends[next - 1]] ?? changes.t[countUpTo(changes, this.time) - 1] ?? 0;
      speed = Math.min(speed, Math.max((this.time - Math.max(silentSince, this.actedAt)) / SECOND, HURRY));
      stop = Math.min(stop, film.sends.t[electionSends[next]] ?? Infinity);
    }
    return {speed, stop: speed < HURRY ? Infinity : stop};
  }

  /**
   * Goes to where the next message leaves or arrives, making more of the run if need be.
   * @param {number} direction 1, or -1 for the previous one
   */
  async step(direction) {
    this.play(false);
    let found = this.nearestMessage(direction);
    // The server answers within a moment even if it has found nothing yet.
    const horizon = this.reached + 60 * SECOND;
    while (found === Infinity && !this.ended && !this.asking && !this.playing && this.reached < horizon) {
      const before = this.reached;
      await this.ask(horizon, "any");
      found = this.nearestMessage(direction);
      this.rewound = false;
      if (this.reached <= before) break;
    }
    const rewound = this.rewound || direction < 0;
    this.seek(found);
    this.rewound = rewound;
  }

  /**
   * @param {number} direction
   * @returns {number} the time, which is infinite if the film has no such message
   */
  nearestMessage(direction) {
    const times = this.lanes.flatMap(({film, stage}) => [film.sends, film.receptions].map(table => {
      let row = direction > 0 ? countUpTo(table, this.time) : countUpTo(table, this.time - 1) - 1;
      while (row >= 0 && row < table.rows && !stage.shown.has(table.kind[row])) row += direction;
      return table.t[row] ?? direction * Infinity;
    }));
    return direction > 0 ? Math.min(...times) : Math.max(...times);
  }
}
