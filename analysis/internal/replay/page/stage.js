// Stage draws the network. Links, tree edges and each kind of message are one path apiece, and a
// node is rebuilt only when its look changes, which keeps a frame cheap.
class Stage {
  constructor(element, film) {
    Object.assign(this, {element, film});
    this.radius = clamp(90 / Math.sqrt(film.size), 4, 11);
    // Names go inside the nodes if all of them can be read there.
    this.innerSize = Math.min(3 * this.radius / film.names.reduce((most, name) => Math.max(most, name.length), 1), 11);
    // shown holds the names of layers and the numbers of kinds.
    this.shown = new Set(["clusters", "links", "tree", "former", ...film.kinds.keys()]);
    if (film.size <= 150) this.shown.add("names");
    if (film.size <= 40) this.shown.add("leaders");
    this.box = this.boundingBox();
    this.halo = svg("path", {fill: "#1f5fa8", "fill-opacity": 0.06, stroke: "#1f5fa8", "stroke-dasharray": "5 4"});
    this.clusters = svg("g");
    this.glow = svg("g");
    this.links = svg("path", {class: "links", ...LINK});
    this.tree = svg("path", {class: "tree", ...TREE, "stroke-width": TREE["stroke-width"] * this.radius / 11});
    this.former = svg("path", {class: "former", ...FORMER, "stroke-width": FORMER["stroke-width"] * this.radius / 11});
    this.flights = film.kinds.map((_, kind) => svg("path", {class: "flights", ...kindStyle(kind)}));
    this.broadcasts = film.kinds.map((_, kind) => svg("path", {class: "broadcasts", ...kindStyle(kind), fill: "none"}));
    this.nodes = film.names.map(() => svg("g", {cursor: "pointer"}));
    this.looks = [];
    this.ruler = svg("g");
    this.captions = svg("g", {"pointer-events": "none"});
    element.append(this.halo, this.clusters, this.glow, this.links, this.former, this.tree, ...this.broadcasts, ...this.flights, ...this.nodes, this.captions, this.ruler);
    this.fit();
  }

  // boundingBox covers all the motion that is played, in metres.
  boundingBox() {
    const {legs, from, to, size} = this.film, box = {left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity};
    const cover = ({x, y}) => {
      Object.assign(box, {left: Math.min(box.left, x), right: Math.max(box.right, x), bottom: Math.min(box.bottom, y), top: Math.max(box.top, y)});
    };
    for (let id = 0; id < size; id++) if (this.film.tracks[id].length > 0) [from, to].forEach(time => cover(positionAt(this.film, id, time)));
    for (let row = countUpTo(legs, from); row < legs.rows; row++) cover({x: legs.x[row] / 100, y: legs.y[row] / 100});
    return box;
  }

  fit() {
    const {left, right, bottom, top} = this.box, margin = 44;
    this.width = this.element.clientWidth;
    this.height = this.element.clientHeight;
    const room = length => Math.max(length - 2 * margin, margin);
    this.scale = Math.min(room(this.width) / Math.max(right - left, 1), room(this.height) / Math.max(top - bottom, 1));
    this.centre = {x: (left + right) / 2, y: (bottom + top) / 2};
  }

  pan(dx, dy) {
    this.centre = {x: this.centre.x - dx / this.scale, y: this.centre.y + dy / this.scale};
  }

  // zoom keeps the place under a pixel where it is.
  zoom(factor, {x, y}) {
    this.pan(this.width / 2 - x, this.height / 2 - y);
    this.scale = clamp(this.scale * factor, 1e-6, 1e4);
    this.pan(x - this.width / 2, y - this.height / 2);
  }

  nodeAt({x, y}, world) {
    let nearest = NOBODY, least = this.radius + 10;
    this.places.forEach((place, id) => {
      const distance = Math.hypot(place.x - x, place.y - y);
      if (world.nodes[id].present && distance < least) [nearest, least] = [id, distance];
    });
    return nearest;
  }

  draw(world, time, trail, chosen) {
    this.places = this.film.names.map((_, id) => {
      const {x, y} = positionAt(this.film, id, time);
      return {x: this.width / 2 + (x - this.centre.x) * this.scale, y: this.height / 2 - (y - this.centre.y) * this.scale};
    });
    if (this.held) this.places[this.held.id] = this.held.place;
    this.clusters.replaceChildren(...clusterPatches(this, world));
    this.drawEdges(world);
    this.drawMessages(messagesAt(this.film, time, trail));
    this.nodes.forEach((_, id) => this.drawNode(world, id));
    const halos = chosen !== NOBODY && world.nodes[chosen].present ? [1.75 * this.radius + 5, this.film.range * this.scale] : [];
    this.halo.setAttribute("d", halos.map(radius => ring(this.places[chosen], radius)).join(""));
    if (this.film.range > 0) this.drawRuler();
  }

  drawEdges(world) {
    const {places, radius} = this, points = places.map(point);
    const toward = (id, parent) => arrow(places[id], places[parent], 1, (world.nodes[parent].leader === parent ? 1.4 : 1) * radius + 5, 0.4 * radius + 3);
    let links = "", tree = "", formerTree = "";
    world.nodes.forEach(({parent, former}, id) => {
      for (const peer of world.adjacent[id]) if (peer > id) links += `M${points[id]}L${points[peer]}`;
      if (parent !== NOBODY && parent !== id && world.nodes[parent].present) tree += toward(id, parent);
      if (world.adjacent[id].includes(former)) formerTree += toward(id, former);
    });
    this.links.setAttribute("d", this.shown.has("links") ? links : "");
    this.tree.setAttribute("d", this.shown.has("tree") ? tree : "");
    this.former.setAttribute("d", this.shown.has("former") ? formerTree : "");
  }

  drawMessages(messages) {
    // More arrows than this only fill the stage with ink, so they are thinned out evenly.
    const mostArrows = 1500;
    // More than this are drawn one pixel wide, which a browser does several times faster.
    const mostWideArrows = 100;
    const {places, radius} = this, flights = this.flights.map(() => new Set()), broadcasts = this.flights.map(() => new Set());
    const shown = this.messages = messages.filter(({kind}) => this.shown.has(kind));
    for (let i = 0; i < shown.length; i += Math.ceil(shown.length / mostArrows)) {
      const {from, to, kind, progress} = shown[i];
      if (to === NOBODY) broadcasts[kind].add(ring(places[from], radius + 8) + ring(places[from], radius + 13));
      else flights[kind].add(arrow(places[from], places[to], progress ?? 0, radius + 1, 0.5 * radius + 4));
    }
    this.captions.replaceChildren(...messageCaptions(this, shown));
    const draw = paths => (shapes, kind) => {
      paths[kind].setAttribute("d", [...shapes].join(""));
      paths[kind].setAttribute("stroke-width", shown.length > mostWideArrows ? 1 : kindStyle(kind)["stroke-width"]);
    };
    flights.forEach(draw(this.flights));
    broadcasts.forEach(draw(this.broadcasts));
  }

  drawNode(world, id) {
    const {leader, state} = world.nodes[id], standing = world.standing(id), group = this.nodes[id];
    group.setAttribute("transform", `translate(${point(this.places[id])})`);
    const look = [standing, leader, state === "electing", this.shown.has("names"), this.shown.has("leaders")].join();
    if (look === this.looks[id]) return;
    this.looks[id] = look;
    group.setAttribute("class", `node ${standing}`);
    if (standing === "absent") return group.replaceChildren();
    const marks = nodeMarks({standing, leads: leader === id, electing: state === "electing", colour: leaderColour(leader)}, this.radius);
    group.replaceChildren(svg("title", {}, this.film.names[id]), ...marks, ...this.labels(id, leader, standing));
  }

  labels(id, leader, standing) {
    const {names} = this.film, labels = [], outer = (leader === id ? 1.75 : 1) * this.radius;
    const size = clamp(1.2 * this.radius, 9, 11);
    if (this.shown.has("names")) {
      const inside = this.innerSize >= 7 && standing !== "crashed";
      labels.push(label(names[id], inside ? {y: 0.36 * this.innerSize, "font-size": this.innerSize} : {y: -outer - 6, "font-size": size}));
    }
    if (this.shown.has("leaders") && leader !== NOBODY && leader !== id) {
      labels.push(label(`→${names[leader]}`, {y: outer + size + 4, "font-size": size, fill: standing === "wrong" ? WRONG : SOFT}));
    }
    return labels;
  }

  drawRuler() {
    const metres = roundStep(120 / this.scale), length = metres * this.scale;
    this.ruler.setAttribute("transform", `translate(16 ${this.height - 12})`);
    this.ruler.replaceChildren(
      svg("path", {d: `M0 -4V0H${length}V-4`, fill: "none", stroke: SOFT}),
      label(say("%v m", metres), {x: length / 2, y: -5, fill: SOFT}),
    );
  }

  // picture returns the frame as an SVG file, cut to what is drawn, above a caption and the legend.
  picture(caption) {
    const pad = 44, least = 480;
    const places = this.places.filter((_, id) => this.film.tracks[id].length > 0);
    const xs = places.map(({x}) => clamp(x, pad, this.width - pad)), ys = places.map(({y}) => clamp(y, pad, this.height - pad));
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys) - pad, Math.max(...ys) + pad];
    const width = Math.ceil(Math.max(right - left + 2 * pad, least)), height = Math.ceil(bottom - top);
    const frame = svg("svg", {width, height, viewBox: `${(left + right - width) / 2} ${top} ${width} ${height}`});
    frame.append(...[...this.element.children].filter(part => part !== this.ruler && part.getAttribute("d") !== "").map(part => part.cloneNode(true)));
    const ruler = this.ruler.cloneNode(true);
    ruler.setAttribute("transform", `translate(12 ${height - 4})`);
    const legend = this.legend(width, height + 20), total = legend.bottom + 30;
    return svg("svg", {width, height: total, viewBox: `0 0 ${width} ${total}`, "font-family": this.element.getAttribute("font-family")},
      svg("rect", {width, height: total, fill: "#fff"}), frame, ruler, ...legend.entries,
      label(caption, {x: 12, y: total - 8, "text-anchor": "start", fill: SOFT}));
  }

  // legend flows the entries of what is drawn into rows.
  legend(width, top) {
    const drawn = layer => typeof layer === "number"
      ? this.flights[layer].getAttribute("d") || this.broadcasts[layer].getAttribute("d")
      : layer !== "names" && this.shown.has(layer) && this[layer]?.getAttribute("d") !== "";
    let x = 12, y = top;
    const entries = [...nodeLegend(), ...layerLegend(this.film).filter(({layer}) => drawn(layer))].map(({text, marks}) => {
      const length = 40 + 5.5 * text.length;
      if (x + length > width) [x, y] = [12, y + 22];
      const entry = svg("g", {transform: `translate(${x + 12} ${y})`}, ...marks(), label(text, {x: 15, y: 4, "text-anchor": "start"}));
      x += length;
      return entry;
    });
    return {entries, bottom: y};
  }
}
