// For `tsc --checkJs` (make lint): the film, and what the typed scripts use of the untyped ones.

/** Pixels from the stage's top left corner, unless it is said to be metres. */
type Point = {x: number, y: number};
type Pair = [string, string | number];

/** One array for each column that film.go names. Times are microseconds. */
type Table = {rows: number} & Record<string, any>;

interface Film {
  names: string[];
  size: number;
  kinds: {name: string, upkeep?: boolean}[];
  promise: string;
  range: number;
  start: number;
  from: number;
  to: number;
  changeTypes: string[];
  texts: string[];
  changes: Table;
  legs: Table;
  sends: Table;
  receptions: Table;
  insides: Table;
  /** The share of nodes without their rightful leader, at each change. */
  wrong: Table;
  chains: Chain[];
  /** No node is told when the election is over. */
  untold: boolean;
  insidesUntil: number;
  whole: boolean;
  longestDelay: number;
  /** Each node's rows of legs. */
  tracks: number[][];
  underWay?: (time: number) => Message[];
}

/** A message is known by its sender, its kind and the time that it was sent. It is to NOBODY as it is broadcast. */
type Message = {from: number, to: number, kind: number, sent: number, progress?: number};
/** chains.go describes the fields. */
type ChainStep = {time: number, wait: number, text: string, cause: string, hop: boolean, node: number, peer: number};
type Chain = {title: string, from: number, to: number, shares: {text: string, wait: number}[], steps: ChainStep[]};
type Happening = {time: number, text: string, change: boolean, message: Message | null};
type Census = Record<"live" | "links" | "components" | "leaders" | "electing" | "right" | "wrong" | "none", number>;
type Box = Record<"left" | "right" | "bottom" | "top", number>;
type Attributes = Record<string, string | number>;
type LegendEntry = {layer: string | number, text: string, marks: () => Element[]};

// data.js
declare const NOBODY: number, SECOND: number;
declare function fromBase64(encoded: string): Uint8Array;
declare function readColumns(names: string[], rows: number, bytes: Uint8Array): Table;
declare function countUpTo(table: Table, time: number, rows?: number[]): number;
declare function messagesAt(film: Film, time: number, trail: number): Message[];
declare function clamp(value: number, least: number, most: number): number;
declare function seconds(time: number): string;
declare function roundStep(limit: number): number;

// marks.js
declare const INK: string, SOFT: string, WRONG: string, LINK: Attributes;
declare function svg(tag: string, attributes?: Attributes, ...children: (Node | string)[]): SVGSVGElement;
declare function html(tag: string, properties?: object, ...children: (Node | string)[]): HTMLElement;
declare function label(text: string, attributes: Attributes): Element;
declare function kindStyle(kind: number): Attributes;
declare function point(point: Point): string;
declare function line(from: Point, to: Point): string;
declare function arrow(from: Point, to: Point, share: number, margin: number, head: number): string;
declare function nodeLegend(): LegendEntry[];
declare function leaderColour(id: number): string;
declare function layerLegend(film: Film): LegendEntry[];

declare class World {
  constructor(film: Film);
  nodes: {present: boolean, crashed: boolean, leader: number}[];
  adjacent: number[][];
  seek(time: number): void;
  live(id: number): boolean;
  standing(id: number): "absent" | "crashed" | "none" | "wrong" | "right";
  search(root: number): {members: number[]};
  census(): Census;
}

declare class Stage {
  constructor(element: SVGSVGElement, film: Film);
  element: SVGSVGElement;
  film: Film;
  links: Element;
  /** What is drawn under the network to light a part of it up. */
  glow: Element;
  width: number;
  height: number;
  /** Pixels for a metre, and the middle of the stage in metres. */
  scale: number;
  centre: Point;
  box: Box;
  radius: number;
  innerSize: number;
  shown: Set<string | number>;
  /** What was last drawn. */
  places: Point[];
  messages: Message[];
  /** The message whose fields are drawn beside it. */
  picked: Message | null;
  /** A node that is drawn under the pointer, and not where it is. */
  held: {id: number, place: Point} | null;
  boundingBox(): Box;
  fit(): void;
  pan(dx: number, dy: number): void;
  zoom(factor: number, pixel: Point): void;
  nodeAt(pixel: Point, world: World): number;
  draw(world: World, time: number, trail: number, chosen: number): void;
  picture(caption: string): Element;
}

declare class Inspector {
  constructor(film: Film);
  /** For each table, each node's rows. */
  rows: Record<string, number[][]>;
  verdict(census: Census, time: number): {text: string, mood: string};
  facts(world: World, id: number, time: number): Pair[];
  history(id: number, time: number, shown: Set<string | number>): Happening[];
  describeChange(row: number): string;
}
