// Plane geometry in metres, with x to the east and y to the north.

export type Point = readonly [x: number, y: number];
/** A line, or a ring whose first point is not repeated. */
export type Path = Point[];
/** An outer ring and its holes. */
export type Polygon = Path[];
export type Rect = readonly [west: number, south: number, east: number, north: number];

export const plus = (p: Point, q: Point, times = 1): Point => [p[0] + q[0] * times, p[1] + q[1] * times];
export const minus = (p: Point, q: Point): Point => [p[0] - q[0], p[1] - q[1]];
export const scaled = (p: Point, by: number): Point => [p[0] * by, p[1] * by];
export const left = (p: Point): Point => [-p[1], p[0]];
export const dot = (p: Point, q: Point) => p[0] * q[0] + p[1] * q[1];
export const cross = (p: Point, q: Point) => p[0] * q[1] - p[1] * q[0];
export const distance = (p: Point, q: Point) => Math.sqrt((p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2);
export const between = (p: Point, q: Point, share = 0.5) => plus(p, minus(q, p), share);
export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
/** How far value has come on the way from one number to another, from 0 to 1. */
export const ramp = (value: number, from: number, to: number) => clamp((value - from) / (to - from), 0, 1);

/** The unit vector from one point towards another. */
export const direction = (from: Point, to: Point) => scaled(minus(to, from), 1 / (distance(from, to) || 1));

/** Converts a point of a frame that has the given origin and x axis. */
export const placed = (origin: Point, axis: Point, [x, y]: Point): Point => [origin[0] + axis[0] * x - axis[1] * y, origin[1] + axis[1] * x + axis[0] * y];

/** How a corner between two unit directions moves when both its edges move one unit to their left. */
export const mitre = (before: Point, after: Point, least = 0.25) => scaled(left(plus(before, after)), 1 / Math.max(1 + dot(before, after), least));

export const edges = (ring: Path) => ring.map((p, i): [Point, Point] => [p, ring[(i + 1) % ring.length]]);

/** Positive for an anticlockwise ring. */
export const area = (ring: Path) => edges(ring).reduce((sum, [a, b]) => sum + cross(minus(a, ring[0]), minus(b, ring[0])), 0) / 2;

export function boundsOf(path: Path): Rect {
  let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of path) {
    west = Math.min(west, x);
    south = Math.min(south, y);
    east = Math.max(east, x);
    north = Math.max(north, y);
  }
  return [west, south, east, north];
}

export const centreOf = (r: Rect): Point => [(r[0] + r[2]) / 2, (r[1] + r[3]) / 2];
export const cornersOf = (r: Rect): Path => [[r[0], r[1]], [r[2], r[1]], [r[2], r[3]], [r[0], r[3]]];
export const grown = (r: Rect, by: number): Rect => [r[0] - by, r[1] - by, r[2] + by, r[3] + by];
export const touches = (a: Rect, b: Rect) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
export const holds = (r: Rect, p: Point) => r[0] <= p[0] && p[0] <= r[2] && r[1] <= p[1] && p[1] <= r[3];

export function contains(polygon: Polygon, [x, y]: Point): boolean {
  let inside = false;
  for (const ring of polygon) {
    for (let i = 0, j = ring.length - 1; i < ring.length; j = i++) {
      const a = ring[i];
      const b = ring[j];
      if (a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1])) inside = !inside;
    }
  }
  return inside;
}

export function distanceToSegment(p: Point, a: Point, b: Point): number {
  const dx = b[0] - a[0];
  const dy = b[1] - a[1];
  const share = clamp(((p[0] - a[0]) * dx + (p[1] - a[1]) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.sqrt((a[0] + dx * share - p[0]) ** 2 + (a[1] + dy * share - p[1]) ** 2);
}

/** The direction of a ring's longest edge. */
export function grainOf(ring: Path): Point {
  const [a, b] = edges(ring).reduce((best, edge) => (distance(...edge) > distance(...best) ? edge : best));
  return direction(a, b);
}

/** A number from 0 to below 1 that depends only on its arguments. */
export function scatter(key: number, purpose: number): number {
  let bits = Math.imul((key % 0x7fffffff) ^ Math.imul(purpose + 1, 0x9e3779b1), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 15), 0xc2b2ae35);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 32;
}

/** Moves a line to its left. */
export function shifted(line: Path, by: number): Path {
  const along = (i: number) => direction(line[clamp(i, 0, line.length - 2)], line[clamp(i + 1, 1, line.length - 1)]);
  return line.map((p, i) => plus(p, mitre(along(i - 1), along(i)), by));
}
