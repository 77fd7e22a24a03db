// Lab joins the page to the server; live/api.go describes what they say to each other.

/** The settings that start the run again, by the ids of their controls. */
const SETTINGS = ["algorithm", "rival", "network", "nodes", "range", "sensing", "radio"];

class Lab {
  constructor() {
    this.frames = new Frames(elapsed => this.tick(elapsed));
    this.clock = new Clock((until, stop) => this.call("advance", {until, stop}).then(() => {}));
    /** @type {Lane[]} */
    this.lanes = [];
    /** focus is the lane that the panel describes. */
    this.focus = 0;
    /** @type {Panel | null} */
    this.panel = null;
    /** @type {State} */
    this.state = {page: 0, now: 0, ended: "", scripted: false, loss: 0, finished: false, cuts: [], caveats: [], pieces: []};
    /** @type {number[] | null} */
    this.area = null;
    /** @type {{id: number, place: Point} | null} the node that is being dragged */
    this.held = null;
    /** refusal stands in place of the hint until the viewer does something else. */
    this.refusal = "";
    /** gone means that the server no longer answers this page. */
    this.gone = false;
    /** @type {Record<string, Control> | null} as the server last gave them */
    this.settings = null;
    /** drawnBar sums up what the time bar shows. */
    this.drawnBar = "";
    /** @type {Promise<unknown>} requests go one at a time, in order */
    this.queue = Promise.resolve();
    this.wireRun();
    this.wireSettings();
    this.wireKeeping();
  }

  /**
   * @param {string} verb
   * @param {object} request
   * @returns {Promise<State | null>} null if it was refused
   */
  call(verb, request = {}) {
    const done = this.queue.then(async () => {
      if (this.gone) return null;
      const state = await this.post(verb, request);
      if (state) this.take(state);
      this.frames.request();
      return state?.refusal ? null : state;
    });
    this.queue = done;
    return done;
  }

  /**
   * @param {string} verb
   * @param {object} request
   * @returns {Promise<State | null>}
   */
  async post(verb, request) {
    const busy = setTimeout(() => document.body.classList.add("busy"), 300);
    try {
      const response = await fetch(`api/${verb}?lang=${LANGUAGE}`, {
        method: "POST",
        headers: {"Content-Type": "application/json"},
        body: JSON.stringify({page: this.state.page, ...request}),
      });
      const answer = await response.json();
      if (response.ok) return answer;
      this.refusal = answer.refusal;
      this.gone = response.status === 409;
    } catch {
      this.refusal = say("The server does not answer. Start electsim live again, and open the address that it prints.");
      this.gone = true;
    } finally {
      clearTimeout(busy);
      document.body.classList.remove("busy");
    }
    this.clock.play(false);
    return null;
  }

  /** @param {State} state */
  take(state) {
    const {clock} = this;
    this.state = state;
    if (state.setup) this.begin(state, state.setup);
    else this.lanes.forEach((lane, i) => lane.extend(state.pieces[i], state.now));
    this.lanes.forEach((lane, i) => fill(lane.caveat, [state.caveats[i]], text => new Text(text)));
    clock.reached = state.now;
    clock.ended = state.ended !== "";
    if (state.setup) clock.seek(state.now);
    if (state.refusal) this.refusal = state.refusal;
    if (state.results) drawResults(state.results);
    if (document.activeElement !== $("loss")) $("loss").value = Number((100 * state.loss).toFixed(6));
  }

  /**
   * Shows runs that the server has made anew.
   * @param {State} state
   * @param {Setup} setup
   */
  begin({pieces, now}, setup) {
    const earlier = this.lanes;
    $("lanes").replaceChildren();
    this.lanes = pieces.map((piece, i) => new Lane($("lanes"), setup.titles[i], piece, now));
    this.clock.lanes = this.lanes;
    this.area = setup.area;
    this.drawnBar = "";
    this.lanes.forEach((lane, i) => {
      const {stage} = lane;
      lane.fit(this.area);
      if (setup.sameView && earlier[i]) {
        const {scale, centre, shown} = earlier[i].stage;
        Object.assign(stage, {scale, centre, shown});
        lane.chosen = earlier[i].chosen < lane.film.size ? earlier[i].chosen : NOBODY;
      }
      for (const type of ["pointerdown", "wheel"]) lane.element.addEventListener(type, () => this.turnTo(i), {capture: true});
      wireGestures(this.frames, stage, pixel => clickNetwork(this, lane, pixel), pixel => gripNode(this, lane, pixel));
      lane.draw(now, 0);
    });
    this.focus = Math.min(this.focus, this.lanes.length - 1);
    if (this.panel) this.panel.show(this.lanes[this.focus]);
    else this.panel = new Panel(this.frames, time => this.clock.seek(time), this.lanes[0]);
    this.showSettings(setup.settings);
  }

  /** @param {number} lane */
  turnTo(lane) {
    this.refusal = this.gone ? this.refusal : "";
    if (lane !== this.focus) this.panel?.show(this.lanes[lane]);
    this.focus = lane;
  }

  /** @param {Record<string, Control>} settings */
  showSettings(settings) {
    this.settings = settings;
    $("sensing").placeholder = settings.range.value;
    for (const id of SETTINGS) {
      const {value, options, disabled} = settings[id];
      if (options) $(id).replaceChildren(...options.map(({value, text, about}) => html("option", {value, title: about ?? ""}, text)));
      Object.assign($(id), {value, disabled: Boolean(disabled)});
    }
  }

  /** @param {Action} action */
  async act(action) {
    const {clock} = this;
    this.turnTo(this.focus);
    const state = await this.call("act", {action, at: clock.rewound ? Math.round(clock.time) : undefined});
    if (!state) return;
    // The run has gone just past the moment at which the nodes answer.
    clock.seek(state.now > this.lanes[0].film.start ? state.now - 1000 : state.now);
    clock.rewound = false;
    if (action.do === "elect") clock.play(true);
  }

  /**
   * @param {string} verb
   * @param {object} [request]
   */
  async startAgain(verb, request) {
    this.clock.play(false);
    this.turnTo(this.focus);
    const state = await this.call(verb, request);
    if (!state && this.settings) this.showSettings(this.settings);
  }

  /** @returns {[number, number][]} the pairs that are cut apart at the time on the screen */
  cuts() {
    return this.state.cuts.filter(({from, to}) => from <= this.clock.time && (to < 0 || this.clock.time < to)).map(({pair}) => pair);
  }

  /**
   * @param {number} elapsed
   * @returns {boolean}
   */
  tick(elapsed) {
    if (this.lanes.length > 0 && this.clock.playing) this.clock.run(elapsed);
    if (this.lanes.length > 0) this.draw();
    const hint = this.refusal ? `⚠ ${this.refusal}` : this.lanes.length > 0 && hintFor(this);
    if (hint && $("hint").textContent !== hint) $("hint").textContent = hint;
    $("hint").className = this.refusal ? "refusal" : "";
    return this.clock.playing;
  }

  draw() {
    const {time, trail, playing, rewound} = this.clock;
    const focused = this.lanes[this.focus], cuts = this.cuts();
    for (const lane of this.lanes) {
      Object.assign(lane.stage, {scale: focused.stage.scale, centre: focused.stage.centre, held: this.held});
      lane.element.classList.toggle("focused", lane === focused);
      lane.world.seek(time);
      lane.stage.draw(lane.world, time, trail, this.held?.id ?? lane.chosen);
      lane.drawOverlay(time, cuts);
    }
    this.panel?.draw(time);
    $("value-form").hidden = focused.chosen === NOBODY;
    $("record").disabled = !this.state.finished || rewound;
    this.drawBar(focused.film);
    drawClock(time, playing);
  }

  /**
   * The bar doubles its span whenever the run reaches its end, so that it seldom moves.
   * @param {LiveFilm} film
   */
  drawBar(film) {
    const {wrong} = film, steps = 600;
    const end = 15 * SECOND * 2 ** Math.max(Math.ceil(Math.log2(film.to / (15 * SECOND))), 0);
    const reached = Math.ceil(steps * film.to / end);
    const bar = [end, reached, wrong.rows, this.focus].join();
    if (bar === this.drawnBar) return;
    this.drawnBar = bar;
    const trouble = new Array(steps).fill(0);
    for (let row = 0; row < wrong.rows; row++) {
      const last = Math.ceil(steps * (wrong.t[row + 1] ?? film.to) / end);
      for (let step = Math.floor(steps * wrong.t[row] / end); step < last; step++) {
        trouble[step] = Math.max(trouble[step], wrong.percent[row]);
      }
    }
    drawTimeBar(0, end, trouble, film);
    $("trouble").prepend(svg("rect", {width: reached, height: 100, fill: "#dbe7f5"}));
  }

  wireRun() {
    const {clock, frames} = this;
    const step = (/** @type {number} */ direction) => clock.step(direction).then(() => frames.request());
    const clicks = {
      "play": () => {
        this.turnTo(this.focus);
        // What was made ahead of the screen is shown, so that the next action happens at the time that is seen.
        if (clock.playing && !clock.rewound) clock.seek(clock.reached);
        clock.play(!clock.playing);
      },
      "step": () => step(1),
      "step-back": () => step(-1),
      "reset": () => this.startAgain("reset"),
      "fit": () => this.lanes.forEach(lane => lane.fit(this.area)),
    };
    for (const [id, act] of Object.entries(clicks)) frames.on($(id), "click", act);
    wireTimeBar(frames, time => {
      clock.play(false);
      clock.seek(time);
    });
    frames.on($("speed"), "change", event => {
      clock.speed = event.target.value;
    });
    frames.on(window, "resize", clicks.fit);
    frames.on($("tools"), "change", event => {
      this.turnTo(this.focus);
      event.target.blur();
      // Making room for more nodes takes a moment, which is best spent before the click.
      if (currentTool() === "add" && !clock.rewound) this.call("reserve");
    });
    frames.onKeys({
      " ": clicks.play, "f": clicks.fit, "ArrowRight": clicks.step, "ArrowLeft": clicks["step-back"],
      "Escape": () => this.lanes.forEach(lane => lane.letGo()),
    });
  }

  wireSettings() {
    const {frames} = this;
    for (const key of SETTINGS) frames.on($(key), "change", () => this.startAgain("set", {key, value: $(key).value}));
    frames.on($("layout"), "click", () => this.startAgain("set", {key: "layout"}));
    frames.on($("loss"), "change", () => {
      this.act({do: "loss", value: $("loss").valueAsNumber / 100});
      $("loss").blur();
    });
    frames.on($("value-form"), "submit", event => {
      event.preventDefault();
      this.act({do: "value", node: this.lanes[this.focus].chosen, value: typedNumber($("value").value)});
    });
  }

  wireKeeping() {
    const {frames, clock} = this;
    const showResults = () => {
      clock.play(false);
      $("results").showModal();
    };
    const titleOf = (/** @type {Lane} */ lane) => say("%s, %d nodes", lane.title, lane.world.census().live);
    frames.on($("record"), "click", async () => await this.call("record") && showResults());
    frames.on($("results-open"), "click", showResults);
    frames.on($("results-clear"), "click", () => this.call("forget"));
    frames.on($("results-save"), "click", () => downloadPicture("messages-by-nodes", $("curve").firstChild));
    frames.on($("save"), "click", () => downloadFrame(this.lanes[this.focus].stage, titleOf(this.lanes[this.focus]), clock.time));
    frames.on($("save-scenario"), "click", async () => {
      const state = await this.call("save");
      if (state?.scenario) download("live.yaml", "application/yaml", state.scenario);
    });
    new SequenceDialog(() => {
      clock.play(false);
      return {view: this.lanes[this.focus], time: clock.time, title: titleOf(this.lanes[this.focus])};
    });
  }
}

const lab = new Lab();
lab.call("open");
