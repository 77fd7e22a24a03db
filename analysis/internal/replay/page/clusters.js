// The clusters of an algorithm that promises a leader within some hops: a patch of the head's colour under each.

const CLUSTER = {fill: "none", "stroke-linecap": "round", "stroke-opacity": 0.45};

/**
 * @param {Stage} stage
 * @param {World} world
 * @returns {Element[]} a path for each head, which reaches every member that is near enough to it
 */
function clusterPatches(stage, world) {
  if (stage.film.promise !== "within-hops" || !stage.shown.has("clusters")) return [];
  /** @type {Map<number, string>} */
  const paths = new Map();
  world.nodes.forEach(({leader}, id) => {
    if (world.standing(id) !== "right") return;
    paths.set(leader, (paths.get(leader) ?? "") + line(stage.places[leader], stage.places[id]));
  });
  return [...paths].map(([head, d]) => svg("path", {
    class: "cluster", d, ...CLUSTER, stroke: leaderColour(head), "stroke-width": 4 * stage.radius,
  }));
}

/**
 * @param {Film} film
 * @returns {LegendEntry[]} the entry of the layer, if the film has clusters
 */
function clusterLegend(film) {
  if (film.promise !== "within-hops") return [];
  const look = {d: line({x: -6, y: 0}, {x: 6, y: 0}), ...CLUSTER, stroke: leaderColour(0), "stroke-width": 12};
  return [{layer: "clusters", text: say("cluster"), marks: () => [svg("path", look)]}];
}
