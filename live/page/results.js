// The table of finished elections, and their curve of messages against nodes.

/** A curve has a mark of its own, besides its colour and its dashes. */
const CURVE_MARKS = ["m-4 -4h8v8h-8z", "m0 -5l5 9h-10z", "m0 -5.5l5.5 5.5l-5.5 5.5l-5.5 -5.5z", "m0 5l5 -9h-10z", "m-5 -2h10v4h-10z"];

/**
 * @param {Result} result
 * @returns {string}
 */
function occasionOf(result) {
  return result.first ? say("the first") : say("after a change");
}

/** @param {Lab} lab */
function wireResults(lab) {
  const show = () => {
    lab.clock.play(false);
    $("results").showModal();
  };
  // The server holds a few elections at each request, so the curve grows on the screen.
  const sweep = async (/** @type {string} */ value) => {
    show();
    lab.turnTo(lab.focus);
    let state = await lab.call("sweep", {value});
    while (state?.sweepLeft) state = await lab.call("sweep", {value: "more"});
    if (!state) $("results").close(); // to show the refusal
  };
  const clicks = {
    "record": async () => await lab.call("record") && show(),
    "results-open": show,
    "results-clear": () => lab.call("forget"),
    "results-save": () => downloadPicture("messages-by-nodes", $("curve").firstChild),
    "results-png": () => downloadPicture("messages-by-nodes", $("curve").firstChild, "png"),
    "thesis-curve": () => sweep("thesis"),
    "own-curve": () => sweep("shown"),
  };
  for (const [id, act] of Object.entries(clicks)) lab.frames.on($(id), "click", act);
  lab.frames.on($("results"), "close", () => lab.state.sweepLeft && lab.call("sweep", {value: "stop"}));
}

/** @param {number} left how many elections a sweep has yet to hold */
function drawSweep(left) {
  fill($("sweep-left"), left ? [left] : [], count => new Text(say("%d elections to go. Closing this stops them.", count)));
  $("own-curve").disabled = left > 0;
}

/** @param {Result[]} results */
function drawResults(results) {
  const cells = (/** @type {Result} */ result) => [
    result.algorithm, result.network, occasionOf(result), result.nodes, result.messages ?? say("not finished"), result.frames ?? "",
  ];
  fill($("results-rows"), results, result => html("tr", {}, ...cells(result).map(cell => html("td", {}, String(cell)))));
  $("curve").replaceChildren(drawCurves(results));
}

/**
 * An election that did not finish counts as infinite, as in a report. Leaving it out would flatter its algorithm.
 * @param {Result[]} results
 * @returns {number}
 */
function medianMessages(results) {
  const counts = results.map(({messages}) => messages ?? Infinity).sort((a, b) => a - b || 0);
  return (counts[(counts.length - 1) >> 1] + counts[counts.length >> 1]) / 2;
}

/**
 * @param {number} most
 * @returns {number[]} round whole numbers from 0 to beyond it
 */
function axisTicks(most) {
  const step = Math.max(roundStep(Math.max(most, 1) / 4), 1);
  return Array.from({length: Math.floor(most / step) + 2}, (_, i) => i * step);
}

/**
 * @param {Result[]} results
 * @returns {Element}
 */
function drawCurves(results) {
  const width = 540, left = 64, right = width - 20, top = 16, bottom = 300;
  const across = axisTicks(Math.max(4, ...results.map(({nodes}) => nodes)));
  const upward = axisTicks(Math.max(4, ...results.map(({messages}) => messages ?? 0)));
  const placeOf = (/** @type {number} */ nodes, /** @type {number} */ messages) => ({
    x: left + (right - left) * nodes / across[across.length - 1],
    y: bottom - (bottom - top) * messages / upward[upward.length - 1],
  });
  const parts = [
    ...upward.flatMap(tick => [
      svg("path", {d: `M${point(placeOf(0, tick))}H${right}`, ...LINK}),
      label(String(tick), {x: left - 6, y: placeOf(0, tick).y + 4, "text-anchor": "end"}),
    ]),
    ...across.map(tick => label(String(tick), {x: placeOf(tick, 0).x, y: bottom + 16})),
    svg("path", {d: `M${left} ${top}V${bottom}H${right}`, fill: "none", stroke: INK}),
    label(say("Nodes"), {x: (left + right) / 2, y: bottom + 34, "font-size": 13}),
    label(say("Messages"), {transform: `translate(16 ${(top + bottom) / 2}) rotate(-90)`, "font-size": 13}),
  ];

  // Elections share a curve only if they differ in nothing but the number of nodes and where chance put them.
  const curveOf = (/** @type {Result} */ result) => [result.algorithm, result.first, result.network].join();
  let height = bottom + 42;
  [...new Set(results.map(curveOf))].forEach((curve, i) => {
    const own = results.filter(result => curveOf(result) === curve);
    const sizes = [...new Set(own.map(({nodes}) => nodes))].sort((a, b) => a - b).map(size => own.filter(({nodes}) => nodes === size));
    const medians = sizes.filter(same => medianMessages(same) < Infinity).map(same => placeOf(same[0].nodes, medianMessages(same)));
    const key = {x: 28, y: height + 14}, mark = CURVE_MARKS[i % CURVE_MARKS.length];
    const marks = (/** @type {Point[]} */ places, /** @type {number} */ opacity) =>
      svg("path", {d: places.map(place => `M${point(place)}${mark}`).join(""), ...kindStyle(i), stroke: "none", opacity});
    const d = `${medians.map((place, j) => (j ? "L" : "M") + point(place)).join("")}M12 ${key.y}h32`;
    const lines = [curveTitle(own, sizes), ...own[0].network.match(/\S.{0,84}(,|$)|\S.{0,84}/g) ?? []];
    parts.push(
      svg("path", {class: "curve", d, ...kindStyle(i), fill: "none", "stroke-width": 2}),
      marks(own.flatMap(({nodes, messages}) => messages === null ? [] : [placeOf(nodes, messages)]), 0.25),
      marks([...medians, key], 1),
      ...lines.map((text, j) => label(text, {x: 52, y: key.y + 4 + 14 * j, "text-anchor": "start", fill: j ? SOFT : INK})),
    );
    height += 4 + 14 * lines.length;
  });
  height += 10;
  return svg("svg", {width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "Helvetica, Arial, sans-serif"},
    svg("rect", {width, height, fill: "#fff"}), ...parts);
}

/**
 * @param {Result[]} own a curve's elections
 * @param {Result[][]} sizes the same, for each number of nodes
 * @returns {string}
 */
function curveTitle(own, sizes) {
  const parts = [own[0].algorithm], unfinished = own.filter(({messages}) => messages === null).length;
  const counts = sizes.map(same => same.length), [least, most] = [Math.min(...counts), Math.max(...counts)];
  if (!own[0].first) parts.push(occasionOf(own[0]));
  if (most > 1) parts.push(say("median of %s elections at each size", least < most ? `${least}–${most}` : String(most)));
  if (unfinished > 0) parts.push(say("%d not finished", unfinished));
  return parts.join(", ");
}
