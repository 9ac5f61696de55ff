// What the page and the engine say to each other. lua/nimber/playground/requests has one file for
// each kind of request.

export type Outcome = "win" | "loss" | "draw";
export type Question = "outcome" | "grundy" | "remoteness" | "score" | "genus";
/** A move's place in the rule's order, or its name where there are too many to list. */
export type Step = number | string;

/** A position of the rule. */
export interface Place {
  arguments: string[];
  misere: boolean;
  path: number[];
}

/** Positions of the rule. Each word is a range such as 1..20, or one argument. */
export interface Span {
  ranges: string[];
  misere: boolean;
  question?: Question;
}

export interface Signature {
  kind: "function" | "game" | "position" | "nothing";
  names: string[];
  is_variadic: boolean;
  has_start?: boolean;
}

export interface Move {
  name: string;
  /** The position that it leads to, as that prints. */
  to: string;
}

export interface Board {
  kind: "grid" | "heaps" | "row" | "graph";
  /** Each place is a group with the attribute data-place. */
  svg: string;
  caption?: string;
}

export interface LegalMove {
  name: string;
  words: string;
  part?: number;
  /** Each is the places to touch for this move. */
  ways: string[][];
  changed: string[];
}

export interface Options {
  options: (Move & { value: string; wins: boolean })[];
  /** Absent if there are too many to list. */
  count?: number;
  /** Absent if the values were not found in the time. */
  conclusion?: string;
}

export interface Axis {
  /** Of the argument, from 0. */
  index: number;
  first: string;
  size: number;
}

export interface Picture {
  svg: string;
  area: { x: number; y: number; width: number; height: number };
  /** The colours that follow the page's theme, by their roles. */
  colours: Record<string, string>;
}

export interface Grid {
  corner: string;
  headings: string[];
  rows: { label: string; cells: string[] }[];
  marked?: string;
  legend: string;
}

export interface Table {
  axes: Axis[];
  count: number;
  picture?: Picture;
  grid?: Grid;
}

export interface Action {
  action: "look" | "reply" | "undo" | "hint" | "type";
  steps: Step[];
  second: boolean;
  strength: number;
  typed?: string;
  columns?: number;
}

export interface Match {
  steps: Step[];
  log: { name: string; is_yours: boolean }[];
  position: string;
  /** Absent if there is only the position's text. */
  board?: Board;
  /** Yours. */
  side?: { name: string; colour: string };
  is_yours: boolean;
  can_undo: boolean;
  moves: LegalMove[];
  count?: number;
  points?: string;
  news?: string;
  hint?: { text: string; step: Step };
  outcome?: Outcome;
  ending?: string;
}

export interface CatalogEntry {
  name: string;
  title: string;
  rules: string;
  text: string;
}

/** For each kind: the request's fields, and its result. */
export interface Kinds {
  run: [{ text: string }, Signature];
  position: [Place & { columns?: number }, { text: string; trail: string[]; board?: Board }];
  solve: [
    Place & Patience,
    { outcome: Outcome; verdict: string; thermograph?: string; is_partial: boolean },
  ];
  options: [Place & Patience, Options];
  table: [Span, Table];
  csv: [Span, { text: string }];
  period: [Span, { text: string }];
  formula: [Span, { text: string }];
  play: [Place & Action, Match];
  evaluate: [Place & { text: string; width: number }, { text?: string; is_unfinished?: boolean }];
  complete: [Place & { text: string }, { lines: string[] }];
  catalog: [object, CatalogEntry[]];
}

interface Patience {
  is_patient?: boolean;
}

export type Ask = <Kind extends keyof Kinds>(
  kind: Kind,
  fields: Kinds[Kind][0],
) => Promise<Kinds[Kind][1]>;

export interface Request {
  kind: keyof Kinds;
}

export interface Failure {
  message: string;
  /** Of the rule. */
  line?: number;
  /** The argument that is at fault, from 0. */
  field?: number;
  is_stopped?: boolean;
}

export type Reply = { result: any; failure?: undefined } | { failure: Failure };

export interface Progress {
  text: string;
  fraction?: number;
}

export interface Listener {
  print(text: string): void;
  /** Returns whether the work may go on. */
  report(progress: Progress): boolean;
}

export type ToWorker =
  { module: WebAssembly.Module; lastingBlob: string } | { request: Request; permit: string };

export type FromWorker =
  { printed: string } | { progress: Progress } | { reply: Reply } | { crash: string };
