// Lab joins the page to the server; live/api.go describes what they say to each other.

/** The settings that start the run again, by the ids of their controls. */
const SETTINGS = ["algorithm", "rival", "network", "nodes", "range", "sensing", "order", "sources", "radio"];
/** One byte more than a scenario may have, which is enough for the server to say that a file is too large. */
const MOST_FILE_BYTES = 2 ** 20 + 1;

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
    this.state = {
      page: 0, now: 0, ended: "", canUndo: false, sweepLeft: 0, scripted: false, loss: 0, finished: false,
      cuts: [], caveats: [], pieces: [],
    };
    /** @type {Setup} as the server last gave it */
    this.setup = {lanes: [], at: 0, box: null, sameView: false, settings: {}, counterexample: null};
    /** @type {{id: number, place: Point} | null} the node that is being dragged */
    this.held = null;
    /** linkEnd is the first of two nodes that are being chosen by the keyboard. */
    this.linkEnd = NOBODY;
    /** A refusal or a notice stands in place of the hint until the viewer does something else. */
    this.refusal = "";
    this.notice = "";
    /** gone means that the server no longer answers this page. */
    this.gone = false;
    this.bar = new TimeBar(this.frames, time => this.goTo(time));
    /** @type {Promise<unknown>} requests go one at a time, in order */
    this.queue = Promise.resolve();
    this.wireRun();
    this.wireSettings();
    this.wireKeeping();
    wireResults(this);
  }

  /** @returns {Lane} */
  focused() {
    return this.lanes[this.focus];
  }

  /** @param {number} time where to pause */
  goTo(time) {
    this.clock.play(false);
    this.clock.seek(time);
    this.frames.request();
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
      // The address may hold a token, which the server then requires.
      const query = new URLSearchParams(location.search);
      query.set("lang", LANGUAGE);
      const response = await fetch(`api/${verb}?${query}`, {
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
    if (state.setup) clock.seek(state.setup.at);
    if (state.setup) drawCounterexample(this, state.setup.counterexample);
    if (state.notice) this.notice = state.notice;
    if (state.refusal) this.refusal = state.refusal;
    if (state.results) drawResults(state.results);
    drawSweep(state.sweepLeft);
    if (document.activeElement !== $("loss")) $("loss").value = Number((100 * state.loss).toFixed(6));
  }

  /**
   * Shows runs that the server has made anew.
   * @param {State} state
   * @param {Setup} setup
   */
  begin({pieces, now}, setup) {
    const earlier = this.lanes, hadFocus = $("lanes").contains(document.activeElement);
    $("lanes").replaceChildren();
    this.lanes = pieces.map((piece, i) => new Lane($("lanes"), setup.lanes[i].title, piece, now));
    this.clock.lanes = this.lanes;
    this.setup = setup;
    this.bar.drawn = "";
    if (!setup.sameView) this.bar.span = Infinity;
    this.linkEnd = NOBODY;
    this.clock.actedAt = 0;
    this.lanes.forEach((lane, i) => {
      const {stage} = lane;
      lane.fit(setup.box);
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
    this.showSettings();
    if (hadFocus) this.focused().stage.element.focus();
  }

  /**
   * Notes that the viewer has turned to a lane, or has done something else.
   * @param {number} lane
   */
  turnTo(lane) {
    this.refusal = this.gone ? this.refusal : "";
    this.notice = "";
    if (lane === this.focus) return;
    this.focus = lane;
    this.bar.drawn = "";
    this.panel?.show(this.focused());
    drawAlgorithm(this, this.setup.lanes[lane]);
  }

  showSettings() {
    const {settings, lanes} = this.setup;
    $("sensing").placeholder = settings.range.value;
    for (const id of SETTINGS) {
      const {value, options, hidden} = settings[id];
      if (options) fill($(id), options, ({value, text, about}) => html("option", {value, title: about ?? ""}, text));
      $(id).value = value;
      $(id).parentElement.hidden = Boolean(hidden);
    }
    drawAlgorithm(this, lanes[this.focus]);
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
    clock.actedAt = clock.time;
    // The run is no longer the one that broke a rule.
    this.setup.counterexample = null;
    drawCounterexample(this, null);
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
    if (!state && this.lanes.length > 0) this.showSettings();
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
    const focused = this.focused(), cuts = this.cuts();
    for (const lane of this.lanes) {
      Object.assign(lane.stage, {scale: focused.stage.scale, centre: focused.stage.centre, held: this.held, picked: lane.message});
      lane.element.classList.toggle("focused", lane === focused);
      lane.world.seek(time);
      lane.stage.draw(lane.world, time, trail, this.held?.id ?? lane.chosen);
      lane.drawOverlay(time, cuts);
      if (lane !== focused) lane.stage.glow.replaceChildren();
    }
    this.panel?.draw(time);
    $("value-form").hidden = focused.chosen === NOBODY;
    $("record").disabled = !this.state.finished || rewound;
    $("undo").disabled = !this.state.canUndo;
    drawEvents(this, time);
    // The bar doubles its span whenever the run reaches its end, so that it seldom moves.
    const end = 15 * SECOND * 2 ** Math.max(Math.ceil(Math.log2(focused.film.to / (15 * SECOND))), 0);
    const breach = this.setup.counterexample?.breach;
    this.bar.draw(focused.film, time, end, breach ? [breach.time] : []);
    drawClock(time, playing);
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
      "fit": () => this.lanes.forEach(lane => lane.fit(this.setup.box)),
      "undo": () => this.startAgain("undo"),
      "keys-open": () => $("keys").showModal(),
      "breach-start": () => this.goTo(this.focused().film.start),
      "breach-go": () => this.goTo(this.setup.counterexample?.breach.time ?? 0),
    };
    for (const [id, act] of Object.entries(clicks)) frames.on($(id), "click", act);
    frames.on($("speed"), "change", event => {
      clock.speed = event.target.value;
    });
    new ResizeObserver(() => {
      clicks.fit();
      frames.request();
    }).observe($("lanes"));
    // A radio button takes the arrow keys while it has the focus, which only someone who tabbed to it expects.
    frames.on(document, "change", event => event.target.matches("[type=radio]:not(:focus-visible)") && event.target.blur());
    frames.on($("tools"), "change", () => {
      this.turnTo(this.focus);
      this.linkEnd = NOBODY;
      // Making room for more nodes takes a moment, which is best spent before the click.
      if (currentTool() === "add" && !clock.rewound) this.call("reserve");
    });
    frames.onKeys({
      " ": clicks.play, "f": clicks.fit, "ArrowRight": clicks.step, "ArrowLeft": clicks["step-back"],
      "Ctrl+z": clicks.undo, "?": clicks["keys-open"], ...mapKeys(this),
      "Escape": () => {
        this.lanes.forEach(lane => lane.letGo());
        this.linkEnd = NOBODY;
      },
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
      this.act({do: "value", node: this.focused().chosen, value: typedNumber($("value").value)});
    });
  }

  wireKeeping() {
    const {frames, clock} = this;
    const title = () => say("%s, %d nodes", this.focused().title, this.focused().world.census().live);
    frames.on($("save"), "click", () => downloadFrame(this.focused().stage, title(), clock.time));
    frames.on($("save-png"), "click", () => downloadFrame(this.focused().stage, title(), clock.time, "png"));
    frames.on($("save-scenario"), "click", async () => {
      const state = await this.call("save");
      if (state?.scenario) download("live.yaml", new Blob([state.scenario], {type: "application/yaml"}));
    });
    frames.on($("open"), "click", () => $("file").click());
    frames.on($("file"), "change", () => {
      const [file] = $("file").files, reader = new FileReader();
      reader.onload = () => this.startAgain("load", {value: file.name, file: String(reader.result).split(",")[1]});
      if (file) reader.readAsDataURL(file.slice(0, MOST_FILE_BYTES));
      // Without this, choosing the same file again would be no change.
      $("file").value = "";
    });
    new SequenceDialog(() => {
      clock.play(false);
      return {view: this.focused(), time: clock.time, title: title()};
    });
  }
}

const lab = new Lab();
lab.call("open");
