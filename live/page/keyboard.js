// The keys that do what the mouse does on the map. page.html lists them for the viewer.

/**
 * @param {Lab} lab
 * @returns {Record<string, () => void>} actions for Frames.onKeys
 */
function mapKeys(lab) {
  const tools = [...$("tools").querySelectorAll("input")].map((input, i) => [String(i + 1), () => input.click()]);
  return {
    ...Object.fromEntries(tools),
    "ArrowDown": () => chooseNextNode(lab, 1), "ArrowUp": () => chooseNextNode(lab, -1),
    "Shift+ArrowLeft": () => nudgeNode(lab, -1, 0), "Shift+ArrowRight": () => nudgeNode(lab, 1, 0),
    "Shift+ArrowUp": () => nudgeNode(lab, 0, -1), "Shift+ArrowDown": () => nudgeNode(lab, 0, 1),
    "Enter": () => useTool(lab),
    "m": () => chooseNextMessage(lab),
    "s": () => lab.turnTo((lab.focus + 1) % lab.lanes.length),
  };
}

/**
 * @param {Lab} lab
 * @param {number} direction
 */
function chooseNextNode(lab, direction) {
  const lane = lab.focused();
  const present = [...lane.film.names.keys()].filter(id => lane.world.nodes[id].present);
  const place = present.indexOf(lane.chosen);
  lane.chosen = present.at(place < 0 ? Math.min(direction, 0) : (place + direction) % present.length) ?? NOBODY;
  lab.turnTo(lab.focus);
  // With the focus on a button, Enter would press that.
  lane.stage.element.focus();
}

/** @param {Lab} lab */
function chooseNextMessage(lab) {
  const lane = lab.focused();
  const messages = distinct(lane.stage.messages);
  const place = messages.findIndex(message => lane.message && keyOf(message) === keyOf(lane.message));
  lane.message = messages[(place + 1) % messages.length] ?? null;
  lab.clock.play(false);
  if (lane.message) openTab("details");
}

/**
 * Moves the chosen node by a quarter of the range, in a direction on the screen.
 * @param {Lab} lab
 * @param {number} right
 * @param {number} down
 */
function nudgeNode(lab, right, down) {
  const lane = lab.focused(), node = lane.chosen;
  if (node === NOBODY) return;
  const {x, y} = lane.stage.places[node], step = lane.stage.scale * lane.film.range / 4;
  lab.act({do: "move", node, to: lane.metresAt({x: x + right * step, y: y + down * step})});
}

/**
 * Does to the chosen node what a click on it would. A link is given by its two ends, one after the other.
 * @param {Lab} lab
 */
function useTool(lab) {
  const lane = lab.focused(), {stage, chosen: node} = lane, tool = currentTool();
  if (tool === "add") {
    const {x, y} = stage.places[node] ?? {x: stage.width / 2, y: stage.height / 2};
    lab.act({do: "add", to: lane.metresAt({x: x + stage.scale * lane.film.range / 2, y})});
  } else if (node === NOBODY) {
    chooseNextNode(lab, 1);
  } else if (tool !== "cut") {
    useToolOn(lab, lane, node);
  } else if (lab.linkEnd === NOBODY) {
    lab.linkEnd = node;
  } else {
    const peer = lab.linkEnd;
    lab.linkEnd = NOBODY;
    lab.act({do: lane.world.adjacent[node].includes(peer) ? "cut" : "join", node, peer});
  }
}
