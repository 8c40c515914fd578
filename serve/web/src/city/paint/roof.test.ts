import assert from "node:assert/strict";
import { test } from "node:test";
import { area, between, contains, cornersOf, type Path, type Polygon, scatter } from "../geometry";
import { shrink } from "./roof";

const total = (rings: Path[]) => rings.reduce((sum, ring) => sum + area(ring), 0);

test("a rectangle gets four slopes that meet in a ridge", () => {
  const { slopes, top, inset } = shrink([cornersOf([0, 0, 12, 8])], 10);
  assert.deepEqual([slopes.map(({ corners }) => area(corners)), top, inset], [[32, 16, 32, 16], [], 4]);
});

test("slopes and top cover any footprint once, and stay inside it", () => {
  const courtyard = [cornersOf([0, 0, 30, 20]), cornersOf([8, 6, 20, 15]).toReversed()];
  const stars = Array.from({ length: 300 }, (_, seed): Polygon => {
    const corners = 4 + (seed % 12);
    return [Array.from({ length: corners }, (_, i) => {
      const [angle, reach] = [((i + 0.6 * scatter(seed, i)) * 2 * Math.PI) / corners, 5 + 10 * scatter(seed, i + 50)];
      return [reach * Math.cos(angle), reach * Math.sin(angle)];
    })];
  });
  for (const footprint of [courtyard, ...stars]) {
    const { slopes, top } = shrink(footprint, 6.5);
    const faces = slopes.map(({ corners }) => corners);
    assert.ok(Math.abs(total([...faces, ...top]) / total(footprint) - 1) < 0.01, JSON.stringify(footprint));
    assert.ok(faces.length && faces.every((face) => area(face) > -0.01 && contains(footprint, between(face[0], face[2]))), JSON.stringify(footprint));
  }
});
