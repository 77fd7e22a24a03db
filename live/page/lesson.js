// What the page tells in words: the latest events, the algorithm and its parameters, and a counterexample.

const LISTED_EVENTS = 40;

/** @param {string} name */
function openTab(name) {
  $(`tab-${name}`).checked = true;
}

/**
 * @param {Lane} lane
 * @param {number} row of changes
 * @returns {string} a sentence, or none for a change that is too small to tell
 */
function tellChange({film, inspector}, row) {
  const {changes, changeTypes, names, texts} = film;
  const id = changes.node[row], a = changes.a[row], type = changeTypes[changes.type[row]];
  // own finds the node's latest change of a type, up to the end of this instant.
  const own = (/** @type {string} */ wanted) => {
    const rows = inspector.rows.changes[id];
    let i = countUpTo(changes, changes.t[row], rows) - 1;
    while (i >= 0 && changeTypes[changes.type[rows[i]]] !== wanted) i--;
    return rows[i];
  };
  const electing = () => texts[changes.a[own("state")]] === "electing";
  switch (type) {
    case "link":
      if (changes.b[row]) return say("%s and %s are now linked", names[id], names[a]);
      return say("%s and %s are no longer linked", names[id], names[a]);
    case "neighbour":
      if (changes.b[row]) return "";
      break;
    case "parent":
      if (a === NOBODY) return "";
      if (electing()) return say("%s joins %s's election", names[id], names[a]);
      break;
    case "state": {
      const parent = own("parent"), joins = changes.t[parent] === changes.t[row] && changes.a[parent] !== NOBODY;
      return texts[a] === "electing" && !joins ? say("%s begins electing", names[id]) : "";
    }
    case "leader":
      if (a === NOBODY) return "";
      if (a === id) return say("%s names itself leader", names[id]);
      break;
    case "note":
      return "";
  }
  return `${names[id]} ${inspector.describeChange(row)}`;
}

/**
 * @param {Lane} lane
 * @param {number} time
 * @returns {Happening[]} the latest changes and election messages since the start, the newest first
 */
function latestEvents(lane, time) {
  const {film, electionSends, stage} = lane, {changes, sends, names} = film;
  /** @type {Happening[]} */
  const events = [];
  const last = countUpTo(sends, time, electionSends);
  for (const row of electionSends.slice(Math.max(last - LISTED_EVENTS, 0), last).reverse()) {
    if (!stage.shown.has(sends.kind[row])) continue;
    const message = {from: sends.node[row], to: sends.peer[row], kind: sends.kind[row], sent: sends.t[row]};
    const what = captionOf(film, message), from = names[message.from];
    const text = message.to === NOBODY ? say("%s broadcasts %s", from, what) : say("%s sends %s to %s", from, what, names[message.to]);
    events.push({time: message.sent, text, change: false, message});
  }
  const enough = events.length + LISTED_EVENTS;
  for (let row = countUpTo(changes, time) - 1; changes.t[row] > film.start && events.length < enough; row--) {
    const text = tellChange(lane, row);
    if (text) events.push({time: changes.t[row], text, change: true, message: null});
  }
  return events.sort((a, b) => b.time - a.time).slice(0, LISTED_EVENTS);
}

/**
 * @param {Lab} lab
 * @param {number} time
 */
function drawEvents(lab, time) {
  if (!$("tab-events").checked) return;
  const lane = lab.focused(), events = latestEvents(lane, time);
  $("no-events").hidden = events.length > 0;
  fill($("story"), events, event => timedItem(event, () => {
    lab.goTo(event.time);
    lab.focused().message = event.message;
  }));
}

/**
 * @param {Lab} lab
 * @param {LaneSetup} about
 */
function drawAlgorithm(lab, {title, summary, params}) {
  const editing = document.activeElement?.closest("#params") ? document.activeElement.id : "";
  $("about-title").textContent = title;
  $("summary").textContent = summary;
  $("params").replaceChildren(...params.flatMap(({name, value, help, choices}) => {
    const id = `param-${name}`;
    const field = choices
      ? html("select", {id}, ...choices.map(choice => new Option(choice, choice, false, choice === value)))
      : html("input", {id, value, size: 7, autocomplete: "off"});
    lab.frames.on(field, "change", event =>
      lab.startAgain("set", {key: `params.${name}`, value: event.target.value, lane: lab.focus}));
    return [html("label", {}, html("code", {}, name), field), html("p", {className: "remark"}, help)];
  }));
  $(editing)?.focus();
}

/**
 * @param {string} rule one of those of `electsim check`
 * @returns {string} what it demands
 */
function ruleInWords(rule) {
  return new Map([
    ["error", say("The algorithm must not fail.")],
    ["message-limit", say("The algorithm must not send messages without end.")],
    ["promise", say("Once changes stop, the leaders must become those that the algorithm promises.")],
    ["unsteady", say("Once changes stop, the leaders must stay as promised.")],
    ["still-electing", say("Once changes stop, every election must end.")],
    ["never-two-leaders", say("Two nodes must never name themselves leader at once.")],
    ["first-leader-stays", say("The first leader that is named must be the last.")],
    ["one-leader-per-term", say("Two nodes must never lead in the same term.")],
    ["counts-add-up", say("The nodes' counts must add up to the number of nodes.")],
    ["one-leader-per-term", say("Two nodes must never lead in the same term.")],
  ]).get(rule) ?? "";
}

/**
 * @param {Lab} lab
 * @param {Counterexample | null} found
 */
function drawCounterexample(lab, found) {
  $("breach").hidden = $("breach-steps").hidden = !found;
  if (!found) return;
  const {rule, breach, steps} = found;
  $("breach-rule").textContent = say("This run breaks the rule “%s” at %v s.", rule, breach.time / SECOND);
  $("breach-why").textContent = `${ruleInWords(rule)} ${say("Here: %s.", breach.text)}`;
  $("breach-list").replaceChildren(...[...steps, breach].map(step => timedItem(step, () => lab.goTo(step.time))));
  // An earlier election's chain would only distract from these steps.
  $("why").open = false;
  openTab(steps.length > 0 ? "why" : "events");
}
