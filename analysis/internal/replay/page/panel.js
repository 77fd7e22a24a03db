/** Panel is the side of the page: the key, the layers, and the node and the message that were picked. */
class Panel {
  /**
   * @param {Frames} frames
   * @param {(time: number) => void} seek
   * @param {View} view
   */
  constructor(frames, seek, view) {
    this.frames = frames;
    this.view = view;
    this.seek = seek;
    $("legend").append(...nodeLegend().map(({text, marks}) => html("li", {}, swatch(marks()), text)));
    frames.on($("chosen"), "change", event => {
      this.view.chosen = Number(event.target.value);
    });
    frames.on($("message-close"), "click", () => {
      this.view.message = null;
    });
    $("why").addEventListener("toggle", () => frames.request());
    this.show(view);
  }

  /** @param {View} view */
  show(view) {
    this.view = view;
    const {shown} = view.stage;
    $("layers").replaceChildren(...layerLegend(view.film).map(({layer, text, marks}) => {
      const box = html("input", {type: "checkbox", checked: shown.has(layer)});
      this.frames.on(box, "change", event => event.target.checked ? shown.add(layer) : shown.delete(layer));
      return html("li", {}, html("label", {}, box, swatch(marks()), text));
    }));
    const options = view.film.names.map((name, id) => new Option(name, String(id)));
    $("chosen").replaceChildren(new Option(say("none: choose one"), String(NOBODY)), ...options);
  }

  /** @param {number} time */
  draw(time) {
    const {chosen, message, inspector, world, stage} = this.view;
    const picked = chosen !== NOBODY;
    $("key").hidden = picked || message !== null;
    $("chosen").value = chosen;
    fillPairs($("facts"), picked ? inspector.facts(world, chosen, time) : []);
    $("events").hidden = !picked;
    fill($("history"), picked ? inspector.history(chosen, time, stage.shown) : [], happening => timedItem(happening, () => {
      this.view.message = happening.message;
      this.seek(happening.time);
      this.frames.request();
    }));
    this.drawInsides(time);
    this.drawMessage();
    drawChain(this.view, time, moment => {
      this.seek(moment);
      this.frames.request();
    });
  }

  /** @param {number} time */
  drawInsides(time) {
    const {film, chosen, inspector, world} = this.view;
    $("insides").hidden = chosen === NOBODY || !world.live(chosen) || time < film.start;
    if ($("insides").hidden) return;
    const known = time <= film.insidesUntil;
    const {variables, timers} = insidesAt(film, known ? inspector.rows.insides[chosen] : [], time);
    fillPairs($("timers"), timers);
    fillPairs($("variables"), variables);
    $("no-timers").textContent = known && timers.length === 0 ? say("None is running.") : "";
    let remark = "";
    if (!known) remark = notInTheLog();
    else if (variables.length === 0) remark = say("None can be read: the node has none, or it runs in another program.");
    $("no-variables").textContent = remark;
  }

  drawMessage() {
    const {film, message} = this.view;
    $("message").hidden = !message;
    if (!message) return;
    $("message-kind").textContent = film.kinds[message.kind].name;
    fillPairs($("envelope"), envelopeOf(film, message));
    const contents = sendsOf(film, message).map(row => fieldsOf(film, row));
    fillPairs($("fields"), contents.flatMap(fields => fields ?? []));
    let remark = "";
    if (!contents[0]) remark = notInTheLog();
    else if (contents.length > 1) remark = say("These are the fields of all %d that were sent together.", contents.length);
    else if (contents[0].length === 0) remark = say("It has no fields.");
    $("no-fields").textContent = remark;
  }
}

/**
 * @param {{time: number, text: string, change?: boolean}} event
 * @param {() => void} go what a click on it does
 * @returns {HTMLElement} an item for a list of the class "timed"
 */
function timedItem({time, text, change}, go) {
  const when = html("time", {}, localNumber(seconds(time)));
  return html("li", {className: change ? "change" : ""}, html("button", {onclick: go}, when, text));
}

/** @returns {string} */
function notInTheLog() {
  return say("Not in this page. The command electsim replay gets them by making the run again.");
}

/**
 * @param {Element[]} marks
 * @returns {Element}
 */
function swatch(marks) {
  return svg("svg", {width: 26, height: 22, viewBox: "-13 -11 26 22"}, ...marks);
}
