import { grown } from "../../city/geometry";
import type { Subscription } from "../../net/connection";
import type { View } from "../../world/world";

/** People are asked for a little beyond the screen's edge, so that they are there when the camera is. */
const MARGIN_PIXELS = 60;
const MARGIN_MAX_M = 24;

/** What to ask of the room, to fill a view. */
export function subscriptionTo({ rect, scale, lod, floor, follow }: View): Subscription {
  const [minX, minY, maxX, maxY] = grown(rect, Math.min(MARGIN_PIXELS * scale, MARGIN_MAX_M)).map((metres) => Math.round(metres * 100));
  return { rect: { minX, minY, maxX, maxY }, lod, floor, follow };
}
