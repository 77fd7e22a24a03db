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
   * @param {Record<string, () => void>} actions by the key's name, such as "f" or "Shift+ArrowLeft"
   */
  onKeys(actions) {
    this.on(document, "keydown", event => {
      const act = event.shiftKey && actions[`Shift+${event.key}`] || actions[event.key];
      const typing = "input:not([type=range], [type=checkbox], [type=radio]), select, dialog *";
      const taken = event.key === " " ? `${typing}, button, [type=checkbox]` : typing;
      if (!act || event.ctrlKey || event.metaKey || event.altKey || event.target.matches(taken)) return;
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
 * @param {string} type
 * @param {string} text
 */
function download(name, type, text) {
  const url = URL.createObjectURL(new Blob([text], {type}));
  html("a", {href: url, download: name}).click();
  URL.revokeObjectURL(url);
}

/**
 * @param {string} name without its ending
 * @param {Element} picture
 */
function downloadPicture(name, picture) {
  const text = `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(picture)}\n`;
  download(`${name}.svg`, "image/svg+xml", text);
}

/**
 * Saves what a stage shows, with its legend.
 * @param {Stage} stage
 * @param {string} title
 * @param {number} time
 */
function downloadFrame(stage, title, time) {
  const moment = Math.round(time) / SECOND;
  // LaTeX is easily confused by a second dot in a file's name.
  downloadPicture(`frame-${String(moment).replace(".", "_")}s`, stage.picture(say("%s, at %v s", title, moment)));
}
