// Times the script that a frame spends on 20,000 moving entities: decoding and applying deltas, and filling the instances.
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { scatter } from "../src/city/geometry";
import { DeltaSchema, SnapshotSchema } from "../src/gen/view_pb";
import { Crowd } from "../src/world/crowd";
import { Figures } from "../src/world/figures";

const ENTITIES = 20_000;
const FRAMES_A_TICK = 6;
/** Everybody turns a corner this often, which is more than real walkers do. */
const LEG_TICKS = 30;

const column = (length: number, value: (row: number) => number) => Array.from({ length }, (_, row) => value(row));
const stride = (key: number) => Math.round(600 * scatter(key, 0)) - 300;
const everybody = column(ENTITIES, (row) => Math.min(row, 1));
const crowd = new Crowd();
crowd.reset(create(SnapshotSchema, {
  entities: { idGap: everybody, resident: column(ENTITIES, (row) => row), dx: column(ENTITIES, stride), dy: column(ENTITIES, (row) => stride(-row)), state: column(ENTITIES, () => 0) },
  moves: { idGap: everybody, dx: column(ENTITIES, stride), dy: column(ENTITIES, () => 100), dtMs: column(ENTITIES, (row) => 300 + 100 * (row % LEG_TICKS)) },
}));

const figures = new Figures();
const times: number[] = [];
for (let tick = 0; tick < 300; tick++) {
  const rows = Math.floor(ENTITIES / LEG_TICKS);
  const idGap = column(rows, (row) => (row ? LEG_TICKS : tick % LEG_TICKS));
  const changed = { idGap, dx: column(rows, (row) => stride(row + tick)), dy: column(rows, (row) => stride(row - tick)), dtMs: column(rows, () => 100 * LEG_TICKS) };
  const message = toBinary(DeltaSchema, create(DeltaSchema, { elapsedMs: 100n, changed }));
  for (let frame = 0; frame < FRAMES_A_TICK; frame++) {
    const began = performance.now();
    if (frame === 0) crowd.apply(fromBinary(DeltaSchema, message), 1000);
    figures.gather(crowd, crowd.time - 100 + (100 * frame) / FRAMES_A_TICK, 16, [-2000, -2000, 2000, 2000], undefined, []);
    times.push(performance.now() - began);
  }
}

times.sort((a, b) => a - b);
const at = (share: number) => times[Math.floor(share * times.length)].toFixed(2);
console.log(`${figures.outdoors.count} figures: median ${at(0.5)} ms a frame, p90 ${at(0.9)} ms, p99 ${at(0.99)} ms`);
