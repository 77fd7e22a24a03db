// The chain of events that decided when the nodes agreed, as `electsim explain` prints it: in the panel, and on the map.

const GLOW = {stroke: "#ffc21a", fill: "none", "stroke-linecap": "round"};
/** A wait at a node is named on the map if it is at least this share of the chain. */
const LONG_WAIT = 0.1;

/**
 * Lists the latest chain that began by a time, and lights it up on the map for as long as that list is open.
 * @param {View} view
 * @param {number} time
 * @param {(time: number) => void} seek
 */
function drawChain({film, stage}, time, seek) {
  const open = $("why").open && $("why").offsetParent !== null;
  if (!open) {
    stage.glow.replaceChildren();
    return;
  }
  const begun = film.chains.filter(({from}) => from <= time);
  const chain = begun.length > 0 ? begun.reduce((a, b) => b.from >= a.from ? b : a) : film.chains[0];
  const {title, shares, steps, from, to} = chain ??
    {title: say("There is a chain once the nodes have agreed."), shares: [], steps: [], from: 0, to: 0};
  const isLong = (/** @type {ChainStep} */ {wait}) => wait >= LONG_WAIT * (to - from);
  fill($("why-title"), [title], text => new Text(text));
  fillPairs($("why-shares"), shares.map(({text, wait}) => [say("%.0f %%", 100 * wait / (to - from)), text]));
  fill($("why-steps"), steps, step => {
    const text = isLong(step) ? say("%s, after %.3f s", step.text, step.wait / SECOND) : step.text;
    return Object.assign(timedItem({time: step.time, text, change: isLong(step)}, () => seek(step.time)), {title: step.cause});
  });

  const {places, radius} = stage;
  const hops = steps.filter(({hop}) => hop);
  const waits = steps.filter(step => !step.hop && step.node !== NOBODY && isLong(step));
  const path = (/** @type {boolean} */ past) => svg("path", {
    class: "chain", ...GLOW, "stroke-width": radius, opacity: past ? 0.75 : 0.25,
    d: hops.filter(step => step.time <= time === past).map(({node, peer}) => line(places[peer], places[node])).join(""),
  });
  /** @type {Point[]} */
  const labelled = [];
  stage.glow.replaceChildren(path(false), path(true), ...waits.flatMap(({node, wait, cause}) => {
    const {x, y} = places[node], spot = {x, y: y - 1.8 * radius - 8};
    while (labelled.some(other => Math.abs(other.x - spot.x) < 240 && Math.abs(other.y - spot.y) < 13)) spot.y -= 13;
    labelled.push(spot);
    return [
      svg("circle", {cx: x, cy: y, r: 1.8 * radius, ...GLOW, "stroke-width": 6}),
      label(say("%.3f s: %s", wait / SECOND, cause), {...spot, "font-weight": 700}),
    ];
  }));
}
