// For `tsc --checkJs` (make lint): what the page and the server say to each other. api.go describes the fields.

type TableName = "changes" | "legs" | "sends" | "receptions" | "insides" | "wrong" | "frames";

interface LiveFilm extends Film {
  /** The count of frames since the start, at each change. */
  frames: Table;
}

type Piece = Record<TableName, {names: string[], rows: number, packed: string}> & {
  texts: string[];
  chains: Chain[];
  /** Only a run's first piece has it. */
  head: Pick<Film, "names" | "kinds">;
};

type Action = {do: string, node?: number, peer?: number, to?: number[], value?: number};
type Control = {value: string | number, options?: {value: string, text: string, about?: string}[], hidden?: boolean};
type LaneSetup = {title: string, summary: string, params: {name: string, value: string, help: string, choices: string[] | null}[]};
type Step = {time: number, text: string};
type Counterexample = {rule: string, steps: Step[], breach: Step};
type Setup = {lanes: LaneSetup[], at: number, box: number[] | null, sameView: boolean, settings: Record<string, Control>, counterexample: Counterexample | null};
type Result = {algorithm: string, network: string, first: boolean, nodes: number, messages: number | null, frames: number | null};

interface State {
  page: number;
  now: number;
  ended: string;
  refusal?: string;
  notice?: string;
  canUndo: boolean;
  sweepLeft: number;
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
