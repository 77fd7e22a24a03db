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

/** @param {Result[]} results */
function drawResults(results) {
  fill($("results-rows"), results, result => html("tr", {},
    ...[result.algorithm, result.radio, occasionOf(result), result.nodes, result.messages ?? say("not finished")].map(cell => html("td", {}, String(cell)))));
  const finished = results.flatMap(({messages, ...rest}) => messages === null ? [] : [{...rest, messages}]);
  $("curve").replaceChildren(drawCurves(finished));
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
 * @param {(Result & {messages: number})[]} results
 * @returns {Element}
 */
function drawCurves(results) {
  const width = 540, left = 64, right = width - 20, top = 16, bottom = 330;
  const across = axisTicks(Math.max(4, ...results.map(({nodes}) => nodes)));
  const upward = axisTicks(Math.max(4, ...results.map(({messages}) => messages)));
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

  const curveOf = (/** @type {Result} */ result) => say("%s, %s, election: %s", result.algorithm, result.radio, occasionOf(result));
  const curves = [...new Set(results.map(curveOf))];
  curves.forEach((name, i) => {
    const own = results.filter(result => curveOf(result) === name);
    const means = [...new Set(own.map(({nodes}) => nodes))].sort((a, b) => a - b).map(nodes => {
      const counts = own.filter(result => result.nodes === nodes).map(({messages}) => messages);
      return placeOf(nodes, counts.reduce((a, b) => a + b) / counts.length);
    });
    const key = {x: left + 16, y: bottom + 56 + 18 * i};
    const marked = [...own.map(({nodes, messages}) => placeOf(nodes, messages)), key];
    const d = `M${means.map(point).join("L")}M${left} ${key.y}h32`;
    parts.push(
      svg("path", {class: "curve", d, ...kindStyle(i), fill: "none", "stroke-width": 2}),
      svg("path", {d: marked.map(place => `M${point(place)}${CURVE_MARKS[i % CURVE_MARKS.length]}`).join(""), ...kindStyle(i), stroke: "none"}),
      label(name, {x: left + 40, y: key.y + 4, "text-anchor": "start", "font-size": 12}),
    );
  });
  const height = bottom + 52 + 18 * curves.length;
  return svg("svg", {width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "Helvetica, Arial, sans-serif"},
    svg("rect", {width, height, fill: "#fff"}), ...parts);
}
