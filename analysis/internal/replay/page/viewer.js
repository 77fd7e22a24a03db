// What the replay and the live page are both built on.

/**
 * @param {string} id
 * @returns {any} the element, whose type the page's HTML decides
 */
function $(id) {
  return document.getElementById(id);
}

/** View is one run on the screen, with what the viewer has picked in it. */
class View {
  /**
   * @param {SVGSVGElement} element
   * @param {Film} film
   */
  constructor(element, film) {
    this.film = film;
    this.world = new World(film);
    this.stage = new Stage(element, film);
    this.inspector = new Inspector(film);
    this.chosen = NOBODY;
    /** @type {Message | null} */
    this.message = null;
  }

  /**
   * @param {number} time
   * @param {number} trail how long messages stay drawn after they arrive
   */
  draw(time, trail) {
    this.world.seek(time);
    this.stage.picked = this.message;
    this.stage.draw(this.world, time, trail, this.chosen);
  }

  /**
   * Picks the node or the message under a pixel, or lets go of both if there is neither.
   * @param {Point} pixel
   */
  pick(pixel) {
    this.message = messageAt(this.stage, pixel);
    if (!this.message) this.chosen = this.stage.nodeAt(pixel, this.world);
  }

  letGo() {
    this.chosen = NOBODY;
    this.message = null;
  }
}

/** Frames draws a page once a frame while something moves, and otherwise only after the viewer has acted. */
class Frames {
  /** @param {(elapsed: number) => boolean} draw takes real microseconds, and returns whether to go on */
  constructor(draw) {
    this.draw = draw;
    this.requested = false;
    /** @type {number | null} */
    this.last = null;
  }

  /**
   * Acts on an event, and then draws.
   * @param {EventTarget} target
   * @param {string} type
   * @param {(event: any) => void} act
   */
  on(target, type, act) {
    target.addEventListener(type, event => {
      act(event);
      this.request();
    });
  }

  /**
   * Acts on keys, unless they are meant for a control.
   * @param {Record<string, () => void>} actions by the key's name, such as "f", "Shift+ArrowLeft" or "Ctrl+z"
   */
  onKeys(actions) {
    this.on(document, "keydown", event => {
      const {key, target} = event;
      const act = event.ctrlKey || event.metaKey ? actions[`Ctrl+${key}`] : event.shiftKey && actions[`Shift+${key}`] || actions[key];
      const taken = ["input:not([type=range], [type=checkbox], [type=radio]), select, dialog *"];
      if (key === " " || key === "Enter") taken.push("button, a, [type=checkbox]");
      if (key.startsWith("Arrow")) taken.push("[type=radio]");
      if (!act || event.altKey || target.matches(taken.join())) return;
      event.preventDefault();
      act();
    });
  }

  /** Draws at the next frame, however many requests come before it. */
  request() {
    if (this.requested) return;
    this.requested = true;
    requestAnimationFrame(now => {
      // After a stall, such as a hidden tab, go on from where the viewer last looked.
      const elapsed = Math.min(now - (this.last ?? now), 100) * 1000;
      this.requested = false;
      const goesOn = this.draw(elapsed);
      this.last = goesOn ? now : null;
      if (goesOn) this.request();
    });
  }
}

/** @type {WeakMap<Element, string>} */
const FILLED_WITH = new WeakMap();

/**
 * Rebuilds an element only when its data changes, so that what is in it can be clicked while the run plays.
 * @template T
 * @param {Element} element
 * @param {T[]} items
 * @param {(item: T) => Node | Node[]} build
 */
function fill(element, items, build) {
  const signature = JSON.stringify(items);
  if (FILLED_WITH.get(element) === signature) return;
  FILLED_WITH.set(element, signature);
  element.replaceChildren(...items.flatMap(build));
}

/**
 * @param {Element} list a dl element
 * @param {Pair[]} pairs
 */
function fillPairs(list, pairs) {
  fill(list, pairs, ([term, value]) => [html("dt", {}, term), html("dd", {}, String(value))]);
}

/**
 * @param {string} name
 * @param {Blob} content
 */
function download(name, content) {
  const url = URL.createObjectURL(content);
  html("a", {href: url, download: name}).click();
  URL.revokeObjectURL(url);
}

/** A PNG has this many pixels for each of the screen's, which is enough for a slide or for print. */
const PNG_SCALE = 3;

/**
 * @param {string} name without its ending
 * @param {Element} picture
 * @param {"svg" | "png"} [format]
 */
async function downloadPicture(name, picture, format = "svg") {
  const text = `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(picture)}\n`;
  if (format === "svg") {
    download(`${name}.svg`, new Blob([text], {type: "image/svg+xml"}));
    return;
  }
  const image = Object.assign(new Image(), {src: `data:image/svg+xml,${encodeURIComponent(text)}`});
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), {width: PNG_SCALE * image.width, height: PNG_SCALE * image.height});
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob(png => png && download(`${name}.png`, png));
}

/**
 * Saves what a stage shows, with its legend.
 * @param {Stage} stage
 * @param {string} title
 * @param {number} time
 * @param {"svg" | "png"} [format]
 */
function downloadFrame(stage, title, time, format) {
  const moment = Math.round(time) / SECOND;
  // LaTeX is easily confused by a second dot in a file's name.
  downloadPicture(`frame-${String(moment).replace(".", "_")}s`, stage.picture(say("%s, at %v s", title, moment)), format);
}
