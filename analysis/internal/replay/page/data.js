// The film that film.go made of the run. Times are microseconds.

const NOBODY = -1;
const SECOND = 1e6;

async function loadFilm(element) {
  const film = JSON.parse(element.textContent);
  for (const name of ["changes", "legs", "sends", "receptions", "insides", "wrong"]) film[name] = await unpack(film[name]);
  film.texts ??= [];
  film.kinds ??= [];
  film.chains ??= [];
  film.size = film.names.length;
  film.longestDelay = film.receptions.delay.reduce((a, b) => Math.max(a, b), 0);
  film.tracks = tracksOf(film);
  return film;
}

// unpack turns a table of table.go into one array for each column.
async function unpack({names, rows, zipped}) {
  const stream = new Blob([fromBase64(zipped)]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
  return readColumns(names, rows, new Uint8Array(await new Response(stream).arrayBuffer()));
}

function fromBase64(encoded) {
  const text = atob(encoded), packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  return packed;
}

function readColumns(names, rows, bytes) {
  const table = {rows};
  let next = 0;
  for (const name of names) {
    const column = table[name] = new Float64Array(rows);
    for (let row = 0; row < rows; row++) {
      // Arithmetic, not shifts, since times need more than 32 bits.
      let zigzag = 0;
      for (let weight = 1, more = true; more; weight *= 128) {
        more = bytes[next] >= 128;
        zigzag += (bytes[next++] & 127) * weight;
      }
      column[row] = zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
    }
  }
  for (let row = 1; row < rows; row++) table.t[row] += table.t[row - 1];
  return table;
}

// tracksOf lists each node's rows of legs, and turns their steps into positions.
function tracksOf({legs, size}) {
  const tracks = rowsByNode(legs, size);
  for (const rows of tracks) {
    let x = 0, y = 0;
    for (const row of rows) {
      x = (legs.x[row] += x) + legs.dx[row];
      y = (legs.y[row] += y) + legs.dy[row];
    }
  }
  return tracks;
}

function rowsByNode(table, size) {
  const rows = Array.from({length: size}, () => []);
  for (let row = 0; row < table.rows; row++) rows[table.node[row]].push(row);
  return rows;
}

// countUpTo returns how many of a table's rows, or of those listed, are not after a time.
function countUpTo(table, time, rows) {
  let low = 0, high = rows ? rows.length : table.rows;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (table.t[rows ? rows[middle] : middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

// positionAt is in metres.
function positionAt({legs, tracks}, node, time) {
  const row = tracks[node][Math.max(countUpTo(legs, time, tracks[node]) - 1, 0)];
  if (row === undefined) return {x: 0, y: 0};
  const done = legs.length[row] > 0 ? clamp((time - legs.t[row]) / legs.length[row], 0, 1) : 1;
  return {x: (legs.x[row] + done * legs.dx[row]) / 100, y: (legs.y[row] + done * legs.dy[row]) / 100};
}

// messagesAt lists what is in flight at a time, or was during the trail before it. A send that has
// no progress is a broadcast, or has only just left.
function messagesAt({sends, receptions, longestDelay, underWay}, time, trail) {
  const messages = underWay?.(time) ?? [];
  for (let row = countUpTo(sends, time - trail - 1); row < sends.rows && sends.t[row] <= time; row++) {
    messages.push({from: sends.node[row], to: sends.peer[row], kind: sends.kind[row], sent: sends.t[row]});
  }
  for (let row = countUpTo(receptions, time - trail - 1); row < receptions.rows && receptions.t[row] <= time + longestDelay; row++) {
    const delay = receptions.delay[row], sent = receptions.t[row] - delay;
    if (sent > time) continue;
    const progress = delay > 0 ? Math.min((time - sent) / delay, 1) : 1;
    messages.push({from: receptions.peer[row], to: receptions.node[row], kind: receptions.kind[row], sent, progress});
  }
  return messages;
}

function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

function seconds(time) {
  return (time / SECOND).toFixed(6);
}

// roundStep returns the largest of 1, 2 or 5 times a power of ten that is at most a limit.
function roundStep(limit) {
  const power = 10 ** Math.floor(Math.log10(limit));
  return Number((power * ([5, 2].find(factor => factor * power <= limit) ?? 1)).toPrecision(1));
}
