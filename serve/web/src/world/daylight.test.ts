import assert from "node:assert/strict";
import { test } from "node:test";
import { daylightAt } from "./daylight";

test("lamps are lit only at night, and nothing jumps from one minute to the next", () => {
  assert.deepEqual([2, 12, 23, 24 + 12].map((hour) => daylightAt(hour * 3_600_000).night), [1, 0, 1, 0]);
  const numbers = (minute: number) => Object.values(daylightAt(minute * 60_000)).flat() as number[];
  for (let minute = -1; minute < 2 * 24 * 60; minute++) {
    const next = numbers(minute + 1);
    assert.ok(numbers(minute).every((value, i) => Math.abs(value - next[i]) < 0.02), `minute ${minute}`);
  }
});
