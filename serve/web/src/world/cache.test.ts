import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { Cache } from "./cache";

const jobs = (keys: string) => new Map(Array.from(keys, (key) => [key, key]));

function rig(fails = () => false) {
  const log = { loaded: "", dropped: "", errors: 0 };
  const load = (key: string) => {
    log.loaded += key;
    return fails() ? Promise.reject(new Error("offline")) : Promise.resolve({ bytes: 10, dispose: () => void (log.dropped += key) });
  };
  return { log, cache: new Cache(30, load, () => undefined, () => log.errors++) };
}

test("it drops what was wanted longest ago, and never what is wanted now", async () => {
  const { log, cache } = rig();
  for (const keys of ["abc", "a", "d", "acdef"]) {
    cache.want(jobs(keys));
    await settled();
  }
  assert.deepEqual([log.loaded, log.dropped, cache.bytes, cache.complete], ["abcdef", "b", 50, true]);
  cache.close();
  assert.equal(cache.bytes, 0);
});

test("it never starts on what the camera has already left", async () => {
  const { log, cache } = rig();
  cache.want(jobs("abcdefghijk"));
  cache.want(jobs("z"));
  await settled();
  assert.equal(log.loaded, "abcdefz");
});

test("it tries a failed load again after a wait", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  let failures = 1;
  const { log, cache } = rig(() => failures-- > 0);
  cache.want(jobs("a"));
  await settled();
  assert.deepEqual([log.loaded, log.errors, cache.complete], ["a", 1, false]);
  t.mock.timers.tick(3000);
  await settled();
  assert.deepEqual([log.loaded, cache.complete], ["aa", true]);
});
