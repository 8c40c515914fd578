import assert from "node:assert/strict";
import { test } from "node:test";
import { create } from "@bufbuild/protobuf";
import { cornersOf } from "../city/geometry";
import { IncidentSchema } from "../gen/wire_pb";
import { Camera } from "./camera";
import { Scenes } from "./incidents";
import { PROP_FLOATS, Props } from "./props";

test("a market keeps out of a river, even one that loads after it began", () => {
  const [camera, scenes] = [new Camera([-100, -100, 100, 100]), new Scenes()];
  const stalls = () => {
    const props = new Props();
    scenes.add(props, new Props(), camera);
    return Array.from({ length: props.count }, (_, i) => props.floats[i * PROP_FLOATS]);
  };
  scenes.set([create(IncidentSchema, { id: "market", kind: "gathering", place: {}, marks: [0, 1000, 2000].map((x) => ({ x, widthCm: 600 })) })]);
  scenes.update(camera, { buildings: [], waters: [] });
  assert.deepEqual(stalls(), [0, 10, 20]);
  scenes.update(camera, { buildings: [], waters: [[cornersOf([5, -50, 15, 50])]] });
  assert.deepEqual(stalls(), [0, 20]);
});
