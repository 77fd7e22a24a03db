// For `tsc --checkJs` (make lint): what the page and the server say to each other. api.go describes the fields.

type TableName = "changes" | "legs" | "sends" | "receptions" | "insides" | "wrong";

interface LiveFilm extends Film {
  /** The share of nodes without their rightful leader, at each change. */
  wrong: Table;
}

type Piece = Record<TableName, {names: string[], rows: number, packed: string}> & {
  texts: string[];
  /** Only a run's first piece has it. */
  head: Pick<Film, "names" | "kinds">;
};

type Action = {do: string, node?: number, peer?: number, to?: number[], value?: number};
type Control = {value: string | number, options?: {value: string, text: string, about?: string}[], disabled?: boolean};
type Setup = {titles: string[], area: number[] | null, sameView: boolean, settings: Record<string, Control>};
type Result = {algorithm: string, radio: string, first: boolean, nodes: number, messages: number | null};

interface State {
  page: number;
  now: number;
  ended: string;
  refusal?: string;
  scripted: boolean;
  loss: number;
  finished: boolean;
  cuts: {pair: [number, number], from: number, to: number}[];
  caveats: string[];
  pieces: Piece[];
  setup?: Setup;
  results?: Result[];
  scenario?: string;
}
