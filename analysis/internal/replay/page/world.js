// World is the network at one time. It moves either way through the film's changes, so a scrub
// costs only the changes that it passes.
class World {
  constructor(film) {
    this.film = film;
    this.nodes = film.values.map(value => ({present: false, crashed: false, value, leader: NOBODY, parent: NOBODY, former: NOBODY, state: "idle"}));
    // near holds the nodes in range of each node, live or not.
    this.near = film.names.map(() => new Set());
    // replaced holds, for each change that is applied, the node as it was or whether the link was up.
    this.replaced = [];
    this.judge();
  }

  seek(time) {
    const goal = countUpTo(this.film.changes, time);
    if (goal === this.replaced.length) return;
    while (this.replaced.length < goal) this.replaced.push(this.apply(this.replaced.length));
    while (this.replaced.length > goal) this.undo(this.replaced.length - 1, this.replaced.pop());
    this.judge();
  }

  apply(row) {
    const {changes, changeTypes, texts} = this.film;
    const id = changes.node[row], a = changes.a[row], type = changeTypes[changes.type[row]];
    if (type === "link") return this.setNear(id, a, changes.b[row] === 1);
    if (type === "neighbour" || type === "note") return null;
    const was = this.nodes[id], node = this.nodes[id] = {...was};
    if (type === "enter" || type === "leave") node.present = type === "enter";
    if (type === "crash" || type === "restart") node.crashed = type === "crash";
    if (type === "leave" || type === "crash") Object.assign(node, {leader: NOBODY, parent: NOBODY, former: NOBODY, state: "idle"});
    if (type === "leader" || type === "parent") node[type] = a;
    if (type === "state") node.state = texts[a];
    // A tree that shrinks as it answers is never whole, so a parent given up in an election is kept until the next.
    if (type === "parent") node.former = a === NOBODY && was.state === "electing" ? was.parent : NOBODY;
    if (type === "state" && node.state === "electing") node.former = NOBODY;
    if (type === "value") node.value = Number(texts[a]);
    return was;
  }

  undo(row, replaced) {
    const {node, a} = this.film.changes;
    if (typeof replaced === "boolean") this.setNear(node[row], a[row], replaced);
    else if (replaced) this.nodes[node[row]] = replaced;
  }

  setNear(a, b, up) {
    const was = this.near[a].has(b), change = up ? "add" : "delete";
    this.near[a][change](b);
    this.near[b][change](a);
    return was;
  }

  live(id) {
    return this.nodes[id].present && !this.nodes[id].crashed;
  }

  // judge finds the true graph, its components and their rightful leaders, as the metrics do.
  judge() {
    this.adjacent = this.near.map((peers, id) => this.live(id) ? [...peers].filter(peer => this.live(peer)) : []);
    this.componentOf = this.nodes.map(() => null);
    this.components = [];
    this.hopsFrom = [];
    this.nodes.forEach((_, id) => {
      if (!this.live(id) || this.componentOf[id]) return;
      const {members} = this.search(id), component = {members, rightful: this.rightful(members)};
      for (const member of members) this.componentOf[member] = component;
      this.components.push(component);
    });
  }

  // search returns the nodes within reach of one, and the sum of their distances.
  search(root) {
    const members = [root], hops = new Int32Array(this.nodes.length);
    let total = 0;
    for (const id of members) {
      for (const peer of this.adjacent[id]) {
        if (peer === root || hops[peer]) continue;
        total += hops[peer] = hops[id] + 1;
        members.push(peer);
      }
    }
    return {members, total, hops};
  }

  rightful(members) {
    const merit = {
      "value": id => this.nodes[id].value,
      "id": id => id,
      "smallest-id": id => -id,
      "closeness": id => -this.search(id).total,
    }[this.film.criterion];
    if (merit) return members.map(id => [merit(id), id]).reduce((a, b) => (a[0] - b[0] || a[1] - b[1]) > 0 ? a : b)[1];
    const leaders = members.filter(id => this.nodes[id].leader === id);
    return leaders.length === 1 ? leaders[0] : NOBODY;
  }

  // standing is one of absent, crashed, none, wrong and right.
  standing(id) {
    const {present, crashed, leader} = this.nodes[id];
    if (!present) return "absent";
    if (crashed) return "crashed";
    if (leader === NOBODY) return "none";
    if (this.film.promise === "within-hops") {
      const near = this.componentOf[leader] === this.componentOf[id] && (this.hopsFrom[leader] ??= this.search(leader).hops)[id] <= this.film.hops;
      return near && this.nodes[leader].leader === leader ? "right" : "wrong";
    }
    return leader === this.componentOf[id].rightful ? "right" : "wrong";
  }

  census() {
    const count = {live: 0, links: 0, components: this.components.length, leaders: 0, electing: 0, right: 0, wrong: 0, none: 0};
    this.nodes.forEach((node, id) => {
      if (!this.live(id)) return;
      count.live++;
      count.links += this.adjacent[id].length / 2;
      count.leaders += node.leader === id;
      count.electing += node.state === "electing";
      count[this.standing(id)]++;
    });
    return count;
  }
}
