import { grown, type Point, type Rect } from "../city/geometry";
import { Kind } from "../gen/view_pb";
import { type Crowd, isIndoors, poseOf, type Sighting, storeyOf } from "./crowd";

/** An instance of the figure shader: x and y from the camera, heading, look and resident. */
export const FIGURE_FLOATS = 5;

// The bits of a look, above the two of the pose.
const MOVING = 4, CHILD = 8, RAISED = 16, SUNKEN = 32;
const KIND_LOOKS: Record<number, number> = { [Kind.ADULT]: 0, [Kind.CHILD]: CHILD };
const TURN_MS = 70;

/** Instances for one draw call. */
export class Batch {
  floats = new Float32Array(0);
  count = 0;
}

/** The people to draw in one frame. Another kind of entity needs a batch and a shader of its own. */
export class Figures {
  readonly outdoors = new Batch();
  readonly indoors = new Batch();
  /** Those of the residents in `watched` that are in the crowd, on screen or not. */
  readonly found = new Map<number, Sighting>();
  /** What the positions in the batches are measured from. */
  centre: Point = [0, 0];

  /** floor is the one that is open, if any. */
  gather(crowd: Crowd, time: number, elapsedMs: number, rect: Rect, floor: number | undefined, watched: [number?, number?]): void {
    const { outdoors, indoors, found } = this;
    const [west, south, east, north] = grown(rect, 4);
    const [x, y] = (this.centre = [(west + east) / 2, (south + north) / 2]);
    const [first = -1, second = -1] = watched;
    found.clear();
    for (const batch of [outdoors, indoors]) {
      batch.count = 0;
      if (batch.floats.length < crowd.size * FIGURE_FLOATS) batch.floats = new Float32Array(2 * crowd.size * FIGURE_FLOATS);
    }
    crowd.each(time, 1 - Math.exp(-elapsedMs / TURN_MS), (one) => {
      if (one.resident === first || one.resident === second) found.set(one.resident, { ...one });
      const inside = isIndoors(one.state);
      const storey = storeyOf(one.state);
      if (one.x < west || one.x > east || one.y < south || one.y > north || (inside && storey !== floor) || !(one.kind in KIND_LOOKS)) return;
      const batch = inside ? indoors : outdoors;
      const { floats } = batch;
      const at = batch.count++ * FIGURE_FLOATS;
      floats[at] = one.x - x;
      floats[at + 1] = one.y - y;
      floats[at + 2] = one.heading;
      floats[at + 3] = poseOf(one.state) | (one.moving ? MOVING : 0) | KIND_LOOKS[one.kind] | (inside || !storey ? 0 : storey > 0 ? RAISED : SUNKEN);
      floats[at + 4] = one.resident;
    });
  }

  /** The resident drawn nearest to a point, within a distance. */
  nearest([x, y]: Point, within: number): number | undefined {
    let resident;
    for (const { floats, count } of [this.outdoors, this.indoors]) {
      for (let at = 0; at < count * FIGURE_FLOATS; at += FIGURE_FLOATS) {
        const away = Math.hypot(floats[at] + this.centre[0] - x, floats[at + 1] + this.centre[1] - y);
        if (away < within) [within, resident] = [away, floats[at + 4]];
      }
    }
    return resident;
  }
}
