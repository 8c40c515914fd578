// Decodes what formats/interior/codec.go stores. Positions are centimetres in the building's frame.
import { type Path, placed, type Point, scaled } from "../geometry";
import { Varints } from "./varints";

const AXIS_LENGTH = 2 ** 20;

export class Frame {
  /** The frame's x in the city, as a unit vector. */
  readonly axis: Point;

  constructor(
    private readonly originCm: Point,
    storedAxis: Point,
  ) {
    this.axis = scaled(storedAxis, 1 / AXIS_LENGTH);
  }

  /** Converts to metres in the city. */
  readonly toCity = (p: Point): Point => scaled(placed(this.originCm, this.axis, p), 0.01);
}

export interface Shaft {
  lift: boolean;
  min: Point;
  max: Point;
  foot: Point;
  head: Point;
}

/** A gap in a wall. Its inner room is to the left of a→b, and its leaf hangs at a. */
export interface Door {
  a: Point;
  b: Point;
  inner: number;
  /** -1 is the open air. */
  outer: number;
  open: boolean;
}

export interface Plan {
  floorFrom: number;
  floorTo: number;
  rooms: { outline: Path; kind: number; unit: number; door: number }[];
  doors: Door[];
  windows: Path[];
  furniture: { at: Point; type: number; turn: number }[];
}

export interface Interior {
  frame: Frame;
  shafts: Shaft[];
  passages: Path[];
  plans: Plan[];
}

export function readInterior(bytes: Uint8Array): Interior {
  const from = new Varints(bytes);
  const number = () => from.signed();
  const flag = () => number() === 1;
  const point = () => from.step();
  const ring = () => from.list(point);

  const frame = new Frame(point(), point());
  from.last = [0, 0];
  from.list(() => [number(), from.text(), from.text(), flag(), flag(), number(), number()]); // The units, which are not drawn.
  return {
    frame,
    shafts: from.list(() => ({ lift: flag(), min: point(), max: point(), foot: point(), head: point() })),
    passages: from.list(ring),
    plans: from.list(() => ({
      floorFrom: number(),
      floorTo: number(),
      rooms: from.list(() => ({ outline: ring(), kind: number(), unit: number(), door: number() })),
      doors: from.list(() => ({ a: point(), b: point(), inner: number(), outer: number(), open: flag() })),
      windows: from.list(() => [point(), point()]),
      furniture: from.list(() => ({ at: point(), type: number(), turn: number() & 3 })),
    })),
  };
}
