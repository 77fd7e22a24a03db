// What a click or a drag on the network does, and the line that says so.

/** @returns {string} */
function currentTool() {
  return $("tools").querySelector(":checked").value;
}

/**
 * @param {Lab} lab
 * @param {Lane} lane
 * @param {Point} pixel
 */
function clickNetwork(lab, lane, pixel) {
  const tool = currentTool();
  if (tool === "add") {
    lab.act({do: "add", to: lane.metresAt(pixel)});
    return;
  }
  if (tool === "cut") {
    const cuts = lab.cuts(), link = lane.linkAt(pixel, cuts);
    if (link) lab.act({do: cuts.includes(link) ? "join" : "cut", node: link[0], peer: link[1]});
    return;
  }
  lane.pick(pixel);
  const node = lane.chosen;
  if (lane.message) {
    lab.clock.play(false);
    openTab("details");
  } else if (node !== NOBODY) {
    // Only looking into a node leaves it chosen.
    if (tool !== "inspect") lane.letGo();
    useToolOn(lab, lane, node);
  }
}

/**
 * @param {Lab} lab
 * @param {Lane} lane
 * @param {number} node
 */
function useToolOn(lab, lane, node) {
  const tool = currentTool();
  if (tool === "inspect") openTab("details");
  else lab.act({do: tool === "crash" && lane.world.nodes[node].crashed ? "restart" : tool, node});
}

/**
 * A node follows the pointer on the screen, and jumps in the run when it is dropped.
 * @param {Lab} lab
 * @param {Lane} lane
 * @param {Point} pixel
 * @returns {Grip | null}
 */
function gripNode(lab, lane, pixel) {
  const id = lane.stage.nodeAt(pixel, lane.world);
  if (id === NOBODY) return null;
  return {
    move: place => {
      lab.held = {id, place};
    },
    drop: place => {
      const held = lab.held;
      const moved = place ? lab.act({do: "move", node: id, to: lane.metresAt(place)}) : Promise.resolve();
      // The node stays under the pointer until the run has it there, unless another has been picked up.
      moved.then(() => {
        if (lab.held === held) lab.held = null;
      });
    },
  };
}

/**
 * @param {Lab} lab
 * @returns {string} what the viewer can do now
 */
function hintFor(lab) {
  const {clock, lanes, state, held, linkEnd} = lab, {film, world, chosen, stage} = lab.focused();
  const started = clock.time > film.start, tool = $("tools").querySelector(":checked").parentElement.textContent;
  if (held) return say("The dashed circle is this node's range. Drop the node where you want it.");
  if (lab.notice) return lab.notice;
  if (linkEnd !== NOBODY) return say("Choose the other end of %s's link with ↑ and ↓, and press Enter.", film.names[linkEnd]);
  if (chosen !== NOBODY && stage.element.matches(":focus-visible") && !clock.playing) {
    return say("Node %s is chosen. Enter: %s. ↑ and ↓ choose another, 1 to 6 another tool, and ? lists all keys.", film.names[chosen], tool);
  }
  if (lab.setup.counterexample) return say("← and → step through the messages that lead to the failure; Events tells them in words.");
  if (world.census().live === 0) return say("No node is in the network at this time. Press Play to let them enter.");
  if (state.ended && !clock.rewound) return state.ended;
  if (clock.rewound && started) return say("You are looking at the past. Play goes on from here; an action here replaces your later ones.");
  const paused = started && !clock.playing ? ` ${say("The run is paused: press Play to go on.")}` : "";
  switch (currentTool()) {
    case "inspect": return say("Click a node to see its variables and timers, or an arrow to see the message's fields.");
    case "crash": return say("Click a node to crash it; a leader is a star. Click a crashed node to restart it.") + paused;
    case "cut": return say("Click a link to cut it. Click a dotted one to mend it.") + paused;
    case "add": return say("Click where the new node is to be.") + paused;
    case "remove": return say("Click a node to take it out for good.") + paused;
  }
  if (!started && $("sources").value === "all") return say("Press Play to start all nodes at once, or click one to make it the only source.");
  if (!started && state.scripted) return say("Press Play to run the scenario as it is written, or click a node to make it the source.");
  if (!started) return say("Click any node below to start an election there. You can also drag the nodes.");
  if (lanes.every(lane => lane.settled())) {
    return say("A star is a leader. Now drag a node far away, or choose “Crash or restart” and click the star.") + paused;
  }
  return say("Thin arrows are messages: click one to read it. To look into a node, choose “Inspect” first.") + paused;
}
