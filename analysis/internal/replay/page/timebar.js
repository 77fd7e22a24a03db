// The time bar, with the share of nodes that lack their rightful leader, and the crashes.

/**
 * @param {number} from
 * @param {number} to
 * @param {number[]} trouble a percentage for each equal step of that time
 * @param {Film} film
 */
function drawTimeBar(from, to, trouble, {changes, changeTypes}) {
  const share = (/** @type {number} */ time) => (time - from) / (to - from);
  let crashes = "";
  for (let row = countUpTo(changes, from - 1); row < changes.rows; row++) {
    if (changeTypes[changes.type[row]] === "crash") crashes += `M${share(changes.t[row]) * trouble.length} 0v100`;
  }
  const outline = `M0 100${trouble.map(percent => `V${100 - percent}h1`).join("")}V100Z`;
  $("trouble").setAttribute("viewBox", `0 0 ${trouble.length} 100`);
  $("trouble").replaceChildren(
    svg("path", {d: outline, fill: WRONG, "fill-opacity": 0.6}),
    svg("path", {d: crashes, stroke: INK, "vector-effect": "non-scaling-stroke"}),
  );

  const step = Math.max(roundStep((to - from) / 5), 1);
  const ticks = [];
  for (let time = Math.ceil(from / step) * step; time < to; time += step) ticks.push([time, 100 * share(time)]);
  fill($("ticks"), ticks, ([time, percent]) => html("span", {style: `left: ${percent}%`}, say("%v s", time / SECOND)));
  Object.assign($("scrub"), {min: from, max: to});
}

/**
 * @param {number} time
 * @param {boolean} playing
 */
function drawClock(time, playing) {
  $("play").textContent = playing ? say("Pause") : say("Play");
  $("scrub").value = time;
  if (document.activeElement !== $("time")) $("time").value = localNumber(seconds(time));
}

/**
 * @param {Frames} frames
 * @param {(time: number) => void} seek
 */
function wireTimeBar(frames, seek) {
  frames.on($("scrub"), "input", event => seek(event.target.valueAsNumber));
  frames.on($("time"), "change", event => {
    seekTyped(event.target.value, seek);
    event.target.blur();
  });
}

/**
 * @param {string} text a time in seconds; any other text is passed over
 * @param {(time: number) => void} seek
 */
function seekTyped(text, seek) {
  const typed = typedNumber(text.replace(/s$/, ""));
  if (Number.isFinite(typed)) seek(Math.round(typed * SECOND));
}
