// The marks of the stage and of its legend. They are styled by attributes alone, so that a saved
// frame looks the same in any SVG program, and differ in shape, so that it survives grey print.

const INK = "#1c2430", SOFT = "#5b6675", WRONG = "#d1242f", ELECTING = "#b86e00";
const LINK = {stroke: "#c9d0d9", "stroke-width": 1, fill: "none"};
const TREE = {stroke: "#8b97a8", "stroke-width": 4, fill: "#8b97a8", "stroke-linejoin": "round"};
const FORMER = {...TREE, stroke: "#cfd6df", fill: "#cfd6df"};
const KIND_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#7b4fc9", "#d55e00", "#56b4e9", "#8a8a1e"];
const KIND_DASHES = ["none", "7 3", "2 2", "9 2 2 2", "4 4", "12 3", "1 4", "6 2 1 2 1 2"];

function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function html(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// leaderColour spreads ids over the hues by the golden ratio, leaving red to wrong leaders.
function leaderColour(id) {
  const hue = 45 + 265 * ((0.6 + id * 0.618034) % 1);
  const channel = n => {
    const k = (n + hue / 30) % 12;
    return Math.round(255 * (0.76 - 0.17 * clamp(Math.min(k - 3, 9 - k), -1, 1)));
  };
  return `rgb(${channel(0)},${channel(8)},${channel(4)})`;
}

function kindStyle(kind) {
  const colour = KIND_COLOURS[kind % KIND_COLOURS.length];
  return {stroke: colour, fill: colour, "stroke-width": 1.3, "stroke-dasharray": KIND_DASHES[kind % KIND_DASHES.length], "stroke-linejoin": "round"};
}

// nodeMarks draws a node of radius r at the origin.
function nodeMarks({standing, leads, electing, colour}, r) {
  if (standing === "crashed") {
    const arm = 0.6 * r;
    return [
      svg("circle", {r, fill: "#eceff2", stroke: "#aab2bd"}),
      svg("path", {d: `M${-arm} ${-arm}L${arm} ${arm}M${-arm} ${arm}L${arm} ${-arm}`, stroke: INK, "stroke-width": 2}),
    ];
  }
  const marks = [], outer = (leads ? 1.75 : 1) * r;
  if (standing === "wrong") {
    const half = outer + (leads ? 1 : 3);
    marks.push(svg("rect", {x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 2, fill: "#ffdcdc", stroke: WRONG, "stroke-width": 2}));
  }
  if (electing) marks.push(svg("circle", {r: outer + 3, fill: "none", stroke: ELECTING, "stroke-width": 2, "stroke-dasharray": "3 2"}));
  const body = {fill: standing === "none" ? "#fff" : colour, stroke: standing === "none" ? SOFT : INK, "stroke-width": leads ? 1.6 : 1};
  marks.push(leads ? svg("path", {d: star(outer), "stroke-linejoin": "round", ...body}) : svg("circle", {r, ...body}));
  return marks;
}

function star(radius) {
  const corners = Array.from({length: 10}, (_, i) => {
    const length = i % 2 ? 0.58 * radius : radius, angle = i * Math.PI / 5;
    return point({x: length * Math.sin(angle), y: -length * Math.cos(angle)});
  });
  return `M${corners.join("L")}Z`;
}

function point({x, y}) {
  return `${Math.round(10 * x) / 10} ${Math.round(10 * y) / 10}`;
}

function line(from, to) {
  return `M${point(from)}L${point(to)}`;
}

function ring({x, y}, r) {
  return `M${point({x: x - r, y})}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
}

// arrow runs from one point toward another, and has its tip that share of the way between their margins.
function arrow(from, to, share, margin, head) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1, dx = (to.x - from.x) / length, dy = (to.y - from.y) / length;
  const at = (along, aside) => point({x: from.x + along * dx - aside * dy, y: from.y + along * dy + aside * dx});
  const first = Math.min(margin + head + 4, length / 2), tip = first + share * Math.max(length - margin - first, 0);
  return `M${point(from)}L${at(tip - head, 0)}M${at(tip, 0)}L${at(tip - head, head / 2.6)}L${at(tip - head, -head / 2.6)}Z`;
}

// The legend's entries each have a text and make their marks, about 24 wide, at the origin.
const LEFT = {x: -11, y: 0}, RIGHT = {x: 11, y: 0};

function nodeLegend() {
  const entry = (text, look) => ({text, marks: () => nodeMarks({standing: "right", colour: leaderColour(0), ...look}, 5.5)});
  return [
    entry(say("leader"), {leads: true}), entry(say("follower"), {}),
    entry(say("wrong leader"), {standing: "wrong"}), entry(say("no leader"), {standing: "none"}),
    entry(say("electing"), {standing: "none", electing: true}), entry(say("crashed"), {standing: "crashed"}),
  ];
}

function layerLegend(film) {
  const stroke = (layer, text, d, style) => ({layer, text, marks: () => [svg("path", {d, ...style})]});
  return [
    ...clusterLegend(film),
    stroke("links", say("link"), line(LEFT, RIGHT), LINK),
    stroke("tree", say("to its parent"), arrow(LEFT, RIGHT, 1, 1, 7), TREE),
    stroke("former", say("former parent"), arrow(LEFT, RIGHT, 1, 1, 7), FORMER),
    {layer: "names", text: say("name"), marks: () => [label("7", {y: 4})]},
    {layer: "leaders", text: say("its leader"), marks: () => [label("→7", {y: 4, fill: SOFT})]},
    ...film.kinds.map(({name}, kind) => stroke(kind, name, arrow(LEFT, RIGHT, 1, 0, 8), kindStyle(kind))),
  ];
}

function label(text, attributes) {
  return svg("text", {"font-size": 11, "text-anchor": "middle", fill: INK, ...attributes}, text);
}
