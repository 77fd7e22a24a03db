// The pointer on a stage: a click, a drag and the wheel.

/**
 * @typedef {object} Grip what a drag moves
 * @property {(pixel: Point, last: Point) => void} move
 * @property {(pixel: Point | null) => void} [drop] gets null if the browser has taken the pointer away
 */

/** A press that moves fewer pixels than this is a click. */
const LEAST_DRAG = 5;

/**
 * @param {Frames} frames
 * @param {Stage} stage
 * @param {(pixel: Point) => void} click
 * @param {(pixel: Point) => Grip | null} [grip] says what a drag from there moves; by default it is the view
 */
function wireGestures(frames, stage, click, grip = () => null) {
  const {element} = stage;
  /** @type {Grip} */
  const pan = {move: (pixel, last) => stage.pan(pixel.x - last.x, pixel.y - last.y)};
  /** @type {{first: Point, last: Point, grip: Grip, dragging: boolean} | null} */
  let press = null;
  const pixelOf = (/** @type {MouseEvent} */ event) => {
    const {left, top} = element.getBoundingClientRect();
    return {x: event.clientX - left, y: event.clientY - top};
  };

  frames.on(element, "pointerdown", event => {
    if (event.button !== 0) return;
    const pixel = pixelOf(event);
    press = {first: pixel, last: pixel, grip: grip(pixel) ?? pan, dragging: false};
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", event => {
    if (!press) return;
    const pixel = pixelOf(event);
    if (Math.hypot(pixel.x - press.first.x, pixel.y - press.first.y) >= LEAST_DRAG) press.dragging = true;
    if (!press.dragging) return;
    press.grip.move(pixel, press.last);
    press.last = pixel;
    frames.request();
  });
  frames.on(element, "pointerup", event => {
    if (press?.dragging) press.grip.drop?.(pixelOf(event));
    else if (press) click(press.first);
    press = null;
  });
  frames.on(element, "pointercancel", () => {
    press?.grip.drop?.(null);
    press = null;
  });
  frames.on(element, "wheel", event => {
    event.preventDefault();
    stage.zoom(Math.exp(-clamp(event.deltaY, -100, 100) / 400), pixelOf(event));
  });
}
