// App joins the parts to the page's controls.

class App {
  constructor(film) {
    this.film = film;
    this.view = new View($("stage"), film);
    this.world = this.view.world;
    this.player = new Player(film);
    this.stage = this.view.stage;
    this.frames = new Frames(elapsed => this.tick(elapsed));
    this.panel = new Panel(this.frames, time => this.player.seek(time), this.view);
    new SequenceDialog(() => ({view: this.view, time: this.player.time, title: document.title}));
    this.bar = new TimeBar(this.frames, time => this.player.seek(time));
    this.wireControls();
    this.followAddress();
    this.draw();
  }

  tick(elapsed) {
    if (this.player.playing) this.player.run(elapsed, this.stage.shown);
    this.draw();
    return this.player.playing;
  }

  draw() {
    const {world, view: {inspector}, player: {time, trail, playing}} = this;
    this.view.draw(time, trail);
    const census = world.census(), {text, mood} = inspector.verdict(census, time);
    Object.assign($("verdict"), {textContent: text, className: mood});
    fillPairs($("census"), inspector.overview(census));
    this.panel.draw(time);
    this.bar.draw(this.film, time, this.film.to);
    drawClock(time, playing);
  }

  wireControls() {
    const {player, stage, frames, view} = this;
    const clicks = {
      "play": () => player.toggle(), "fit": () => stage.fit(),
      "save": () => downloadFrame(stage, document.title, player.time), "save-png": () => downloadFrame(stage, document.title, player.time, "png"),
      "step": () => player.step(1, stage.shown), "step-back": () => player.step(-1, stage.shown),
      "skip": () => player.skip(1), "skip-back": () => player.skip(-1),
    };
    for (const [id, act] of Object.entries(clicks)) frames.on($(id), "click", act);
    wireGestures(frames, stage, pixel => view.pick(pixel));
    frames.on($("speed"), "change", event => player.speed = event.target.value);
    frames.on(window, "hashchange", () => this.followAddress());
    frames.on(window, "resize", () => stage.fit());
    frames.onKeys({
      " ": clicks.play, "f": clicks.fit, "Escape": () => view.letGo(),
      "ArrowRight": clicks.step, "Shift+ArrowRight": clicks.skip, "ArrowLeft": clicks["step-back"], "Shift+ArrowLeft": clicks["skip-back"],
    });
  }

  // followAddress takes the time and the node from an address that ends like #t=5.2&node=veh3.
  followAddress() {
    const given = new URLSearchParams(location.hash.slice(1));
    seekTyped(given.get("t") ?? "", time => this.player.seek(time));
    this.view.chosen = this.film.names.indexOf(given.get("node"));
  }
}

const ready = loadFilm($("film")).then(film => new App(film));
ready.catch(error => $("verdict").textContent = say("This browser cannot play the replay: %s", error.message));
