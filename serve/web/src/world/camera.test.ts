import assert from "node:assert/strict";
import { test } from "node:test";
import { distance } from "../city/geometry";
import { Camera, SCALES } from "./camera";

function aimed(scale: number): Camera {
  const camera = Object.assign(new Camera([0, 0, 10_000, 8000]), { width: 1000, height: 800 });
  camera.place({ x: 5000, y: 4000, scale });
  return camera;
}

function settle(camera: Camera): void {
  for (let frame = 0; frame < 200; frame++) camera.advance(16);
}

test("zooming keeps what is under the pointer there", () => {
  const camera = aimed(2);
  const under = camera.toCity([100, 700]);
  camera.zoomBy(0.1, [100, 700]);
  settle(camera);
  assert.ok(Math.abs(camera.scale - 0.2) < 1e-9 && distance(camera.toCity([100, 700]), under) < 1e-6);
});

test("a flight ends where it was sent", () => {
  for (const to of [{ x: 100, y: 7000, scale: 0.03 }, { x: 5001, y: 4000, scale: 0.5 }, { x: 4000, y: 4000, scale: 9 }]) {
    const camera = aimed(0.5);
    camera.flyTo(to);
    settle(camera);
    assert.ok(distance([camera.x, camera.y], [to.x, to.y]) < 1e-6 && Math.abs(camera.scale - to.scale) < 1e-9);
  }
});

test("a damaged link cannot lose the camera", () => {
  const camera = aimed(1);
  camera.place({ x: NaN, y: 1e12, scale: -3 });
  assert.deepEqual([camera.x, camera.y, camera.scale], [5000, 8000, SCALES.closest]);
  camera.flyTo({ x: NaN, scale: 0 });
  settle(camera);
  camera.flyTo({ x: 10 });
  settle(camera);
  assert.equal(Math.round(camera.x), 10);
});

test("roofs lean while they are whole, and clicks undo that", () => {
  const camera = aimed(0.3);
  const roof = camera.toScreen([5050, 4020], 30);
  assert.ok(roof[1] < camera.toScreen([5050, 4020])[1] - 10);
  assert.ok(distance(camera.toCity(roof, 30), [5050, 4020]) < 1e-6);
  camera.place({ scale: SCALES.room });
  assert.deepEqual(camera.toScreen([5005, 4002], 30), camera.toScreen([5005, 4002]));
});
