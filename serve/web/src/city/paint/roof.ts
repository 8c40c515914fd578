// Shapes a hipped roof by shrinking its outline, as a straight skeleton does.
import { cross, direction, distance, dot, edges, left, minus, mitre, type Path, plus, type Point, type Polygon } from "../geometry";

/** A part of a roof's side. The first two corners are `from` metres inside the outline, and the last two `to`. */
export interface Slope {
  corners: Path;
  from: number;
  to: number;
  /** Points inwards, so uphill. */
  inwards: Point;
}

/** Corners closer than this are one. */
const SNAP_M = 0.03;
const STEPS_MAX = 24;

/**
 * Moves the edges of a polygon inwards, up to reach, and returns the slopes that they sweep and the flat top
 * that remains. It stops early where the outline would split. The inside must be to the left of every edge.
 */
export function shrink(polygon: Polygon, reach: number): { slopes: Slope[]; top: Polygon; inset: number } {
  const slopes: Slope[] = [];
  let top = polygon.map(tidied).filter((ring) => ring.length > 2);
  let inset = 0;
  for (let step = 0; step < STEPS_MAX && inset < reach && top.length; step++) {
    const speeds = top.map((ring) => ring.map((p, i) => mitre(direction(ring.at(i - 1) ?? p, p), direction(p, ring[(i + 1) % ring.length]), 1e-3)));
    const by = Math.min(reach - inset, timeToCollision(top, speeds));
    if (by < 1e-4) break;
    top = top.map((ring, r) => {
      const moved = ring.map((p, i) => plus(p, speeds[r][i], by));
      edges(ring).forEach(([a, b], i) => {
        slopes.push({ corners: [a, b, moved[(i + 1) % ring.length], moved[i]], from: inset, to: inset + by, inwards: left(direction(a, b)) });
      });
      return tidied(moved);
    });
    inset += by;
    if (top.some((ring) => ring.length < 3)) top = top[0].length < 3 ? [] : top.filter((ring) => ring.length > 2);
  }
  return { slopes, top, inset };
}

/** Drops repeated corners, and the tips of spikes that have no width. */
function tidied(ring: Path): Path {
  const kept = [...ring];
  for (let i = 0; i < kept.length && kept.length > 2; i++) {
    const [before, p, after] = [kept[(i + kept.length - 1) % kept.length], kept[i], kept[(i + 1) % kept.length]];
    if (distance(p, after) < SNAP_M || (distance(before, p) >= SNAP_M && dot(direction(before, p), direction(p, after)) < -0.998)) {
      kept.splice(i, 1);
      i = -1;
    }
  }
  return kept;
}

/** When an edge first shrinks to nothing, or a corner first meets an edge. */
function timeToCollision(rings: Polygon, speeds: Point[][]): number {
  const corners = rings.flatMap((ring, r) =>
    ring.map((p, i) => ({ p, speed: speeds[r][i], next: ring[(i + 1) % ring.length], nextSpeed: speeds[r][(i + 1) % ring.length], before: ring[(i + ring.length - 1) % ring.length] })),
  );
  const reflex = corners.filter(({ before, p, next }) => cross(minus(p, before), minus(next, p)) < 0);
  let first = Infinity;
  for (const { p: a, next: b, speed, nextSpeed } of corners) {
    const along = direction(a, b);
    const inwards = left(along);
    const closing = dot(minus(speed, nextSpeed), along);
    if (closing > 0) first = Math.min(first, distance(a, b) / closing);
    for (const corner of reflex) {
      const gap = dot(minus(corner.p, a), inwards);
      const approach = 1 - dot(corner.speed, inwards);
      const time = gap / approach;
      if (corner.p === a || corner.p === b || gap < -SNAP_M || approach < 1e-6 || time >= first) continue;
      const hit = plus(corner.p, corner.speed, time);
      if (dot(minus(hit, plus(a, speed, time)), along) > -SNAP_M && dot(minus(hit, plus(b, nextSpeed, time)), along) < SNAP_M) first = time;
    }
  }
  return first;
}
