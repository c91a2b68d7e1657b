// What the kernel sends: widgets/explorer.py and wire.py write these.

/** Some cells, as the label of each variable that they share. */
export type Cell = Record<string, string>;

export interface ControlSpec {
  kind: "slider" | "chooser" | "chips" | "button";
  name: string;
  minor: boolean;
  value: number & number[];
  min: number;
  max: number;
  step: number;
  text: string;
  options: string[];
  movable: boolean;
  pressed: boolean | null;
}

export interface PanelSpec {
  name: string;
  title: string;
  share: number;
  html: string;
}

export interface LinkSpec {
  names: string[];
  labels: string[][];
  /** Base64 of a little-endian double per key. */
  values: Record<string, string>;
}

export interface Frame {
  revision: number;
  answered: number;
  controls: ControlSpec[];
  panels: PanelSpec[];
  links: LinkSpec[];
  context: Cell;
  selection: Cell[];
  presenting: boolean;
  complaint: string;
  code: string;
  still: string;
}

export type Request = [number: number, control: string, value: unknown];

export type Send = (control: string, value: unknown) => void;

export interface Control {
  element: HTMLElement;
  /** `waiting` says that the kernel has yet to answer this control's last move. */
  show(spec: ControlSpec, waiting: boolean): void;
}

export interface Model {
  get(name: "_frame"): Frame;
  get(name: "_requests"): Request[];
  get(name: "_busy"): [turn: number, news: string] | [];
  set(name: "_requests", value: Request[]): void;
  save_changes(): void;
  send(message: "settled" | "stop" | number): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
}
