// The time bar, with the share of nodes that lack their rightful leader, and the crashes.

/** The bar has about one step for each pixel. */
const BAR_STEPS = 1000;
/** The bar zooms by this factor at a time, down to this many microseconds. */
const BAR_ZOOM = 4, SHORTEST_SPAN = 2000;

class TimeBar {
  /**
   * @param {Frames} frames
   * @param {(time: number) => void} seek
   */
  constructor(frames, seek) {
    /** The bar shows at most a span of time, from a time on. */
    this.from = 0;
    this.span = Infinity;
    /** whole is the span of all that there is to show. */
    this.whole = 0;
    /** drawn sums up what the bar shows, so that it is drawn only when that changes. */
    this.drawn = "";
    frames.on($("scrub"), "input", event => seek(event.target.valueAsNumber));
    frames.on($("time"), "change", event => {
      seekTyped(event.target.value, seek);
      event.target.blur();
    });
    frames.on($("bar"), "wheel", event => {
      event.preventDefault();
      this.zoom(Math.exp(-clamp(event.deltaY, -100, 100) / 200));
    });
    const closer = () => this.zoom(BAR_ZOOM), farther = () => this.zoom(1 / BAR_ZOOM);
    frames.on($("zoom-in"), "click", closer);
    frames.on($("zoom-out"), "click", farther);
    frames.onKeys({"+": closer, "=": closer, "-": farther});
  }

  /** @param {number} factor */
  zoom(factor) {
    const span = Math.round(Math.max(Math.min(this.span, this.whole) / factor, SHORTEST_SPAN));
    this.span = span < this.whole ? span : Infinity;
    // The time on the screen is now outside the bar, which puts it in the middle at the next frame.
    this.from = Infinity;
  }

  /**
   * @param {Film} film
   * @param {number} time
   * @param {number} end where the whole bar ends; a live run has not got there yet
   * @param {number[]} [flags] times to mark
   */
  draw(film, time, end, flags = []) {
    this.whole = end - film.from;
    const span = Math.min(this.span, this.whole);
    if (time < this.from || time > this.from + span) this.from = Math.round(time - span / 2);
    const from = this.from = clamp(this.from, film.from, end - span), to = from + span;
    const stepOf = (/** @type {number} */ moment) => BAR_STEPS * (moment - from) / span;
    const reached = clamp(Math.ceil(stepOf(film.to)), 0, BAR_STEPS), {wrong, changes, changeTypes} = film;
    const drawn = [from, to, reached, wrong.rows, flags].join();
    if (drawn === this.drawn) return;
    this.drawn = drawn;

    const percents = new Array(BAR_STEPS).fill(0);
    for (let row = Math.max(countUpTo(wrong, from) - 1, 0); wrong.t[row] < to; row++) {
      const last = Math.min(Math.ceil(stepOf(wrong.t[row + 1] ?? film.to)), BAR_STEPS);
      for (let step = Math.max(Math.floor(stepOf(wrong.t[row])), 0); step < last; step++) {
        percents[step] = Math.max(percents[step], wrong.percent[row]);
      }
    }
    const crashes = [];
    for (let row = countUpTo(changes, from - 1); changes.t[row] <= to; row++) {
      if (changeTypes[changes.type[row]] === "crash") crashes.push(changes.t[row]);
    }
    const lines = (/** @type {number[]} */ times, /** @type {Attributes} */ style) =>
      svg("path", {d: times.map(moment => `M${stepOf(moment)} 0v100`).join(""), "vector-effect": "non-scaling-stroke", ...style});
    $("trouble").setAttribute("viewBox", `0 0 ${BAR_STEPS} 100`);
    $("trouble").replaceChildren(
      svg("rect", {width: film.to < end ? reached : 0, height: 100, fill: "#dbe7f5"}),
      svg("path", {d: `M0 100${percents.map(percent => `V${100 - percent}h1`).join("")}V100Z`, fill: WRONG, "fill-opacity": 0.6}),
      lines(crashes, {stroke: INK}), lines(flags, {stroke: INK, "stroke-width": 4, "stroke-dasharray": "3 2"}),
    );

    const step = Math.max(roundStep(span / 5), 1), ticks = [];
    for (let tick = Math.ceil(from / step) * step; tick < to; tick += step) ticks.push([tick, 100 * (tick - from) / span]);
    fill($("ticks"), ticks, ([tick, percent]) => html("span", {style: `left: ${percent}%`}, say("%v s", tick / SECOND)));
    Object.assign($("scrub"), {min: from, max: to});
  }
}

/**
 * @param {number} time
 * @param {boolean} playing
 */
function drawClock(time, playing) {
  $("play").textContent = playing ? say("Pause") : say("Play");
  $("scrub").value = time;
  if (document.activeElement !== $("time")) $("time").value = localNumber(seconds(time));
}

/**
 * @param {string} text a time in seconds; any other text is passed over
 * @param {(time: number) => void} seek
 */
function seekTyped(text, seek) {
  const typed = typedNumber(text.replace(/s$/, ""));
  if (Number.isFinite(typed)) seek(Math.round(typed * SECOND));
}
