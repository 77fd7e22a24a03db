// Inspector puts into words the whole network, and the chosen node's state and latest events.
class Inspector {
  constructor(film) {
    this.film = film;
    this.rows = Object.fromEntries(["changes", "sends", "receptions", "insides"].map(name => [name, rowsByNode(film[name], film.size)]));
  }

  name(id) {
    return id === NOBODY ? say("nobody") : this.film.names[id];
  }

  verdict({live, right}, time) {
    if (time < this.film.start) return {text: say("The algorithm starts at %v s", this.film.start / SECOND), mood: ""};
    if (live === 0) return {text: say("No node is live"), mood: ""};
    if (this.film.promise === "within-hops") return {text: say("%d of %d name a leader that is near enough", right, live), mood: right === live ? "good" : "bad"};
    return {text: say("%d of %d name their rightful leader", right, live), mood: right === live ? "good" : "bad"};
  }

  overview({live, links, components, leaders, wrong, electing}) {
    return [[say("Live"), live], [say("Links"), links], [say("Components"), components], [say("Leaders"), leaders], [say("Wrong leader"), wrong], [say("Electing"), electing]];
  }

  facts(world, id, time) {
    const {value, state, leader, parent} = world.nodes[id], standing = world.standing(id);
    if (!world.live(id)) return [[say("State"), stateName(standing)], [say("Value"), localNumber(value)]];
    const {members, rightful} = world.componentOf[id], {neighbours, notes} = this.memory(id, time);
    const list = ids => [...ids].sort((a, b) => a - b).map(peer => this.name(peer)).join(", ") || say("no one");
    const {x, y} = positionAt(this.film, id, time);
    return [
      [say("State"), stateName(state)], [say("Value"), localNumber(value)],
      [say("Leader"), standing === "wrong" ? say("%s (wrong)", this.name(leader)) : this.name(leader)],
      ...this.film.promise === "within-hops" ? [] : [[say("Rightful leader"), rightful === NOBODY ? say("none: not exactly one names itself") : this.name(rightful)]],
      [say("Parent"), this.name(parent)], [say("Component"), members.length === 1 ? say("alone") : say("%d nodes", members.length)],
      [say("True neighbours"), list(world.adjacent[id])], [say("It believes"), list(neighbours)],
      ...this.film.range > 0 ? [[say("Position"), say("%.1f, %.1f m", x, y)]] : [],
      ...notes,
    ];
  }

  // memory goes through a node's changes for what World does not keep.
  memory(id, time) {
    const {changes, changeTypes, texts} = this.film, neighbours = new Set(), notes = new Map();
    for (const row of this.rows.changes[id]) {
      if (changes.t[row] > time) break;
      const type = changeTypes[changes.type[row]];
      if (type === "neighbour") neighbours[changes.b[row] ? "add" : "delete"](changes.a[row]);
      if (type === "note") notes.set(texts[changes.a[row]], texts[changes.b[row]]);
      if (type === "crash" || type === "leave") [neighbours, notes].forEach(forgotten => forgotten.clear());
    }
    return {neighbours, notes};
  }

  // history lists a node's latest events, the newest first, without the kinds that are hidden.
  history(id, time, shown) {
    const most = 30, events = [];
    for (const name of ["changes", "sends", "receptions"]) {
      const table = this.film[name], rows = this.rows[name][id], enough = events.length + most;
      for (let i = countUpTo(table, time, rows) - 1; i >= 0 && events.length < enough; i--) {
        const row = rows[i], change = name === "changes";
        const text = change ? this.describeChange(row) : shown.has(table.kind[row]) && this.describeMessage(table, row);
        if (text) events.push({time: table.t[row], text, change, message: change ? null : this.messageOf(table, row)});
      }
    }
    return events.sort((a, b) => b.time - a.time).slice(0, most);
  }

  messageOf(table, row) {
    const {node, peer, kind, t, delay} = table;
    if (delay) return {from: peer[row], to: node[row], kind: kind[row], sent: t[row] - delay[row]};
    return {from: node[row], to: peer[row], kind: kind[row], sent: t[row]};
  }

  describeMessage(table, row) {
    const kind = this.film.kinds[table.kind[row]].name, peer = table.peer[row];
    if (table === this.film.receptions) return say("gets %s from %s after %.1f ms", kind, this.name(peer), table.delay[row] / 1000);
    return peer === NOBODY ? say("broadcasts %s (%d B)", kind, table.bytes[row]) : say("sends %s to %s (%d B)", kind, this.name(peer), table.bytes[row]);
  }

  describeChange(row) {
    const {changes, changeTypes, texts} = this.film, a = changes.a[row], b = changes.b[row];
    switch (changeTypes[changes.type[row]]) {
      case "enter": return say("enters");
      case "leave": return say("leaves");
      case "crash": return texts[a] ? say("stops: its battery is flat") : say("crashes");
      case "restart": return say("restarts");
      case "neighbour": return b ? say("finds neighbour %s", this.name(a)) : say("loses neighbour %s", this.name(a));
      case "value": return say("has value %s", localNumber(texts[a]));
      case "leader": return a === NOBODY ? say("names no leader") : say("names %s leader", this.name(a));
      case "parent": return a === NOBODY ? say("has no parent") : say("takes %s as parent", this.name(a));
      case "state": return say("is %s", stateName(texts[a]));
      case "note": return say("notes %s = %s", texts[a], localNumber(texts[b]));
      default: return "";
    }
  }
}
