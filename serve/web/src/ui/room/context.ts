import type { Incident, RoomInfo } from "../../gen/wire_pb";
import type { Outgoing } from "../../net/connection";
import type { World } from "../../world/world";

/** A place as the server gives it, in centimetres. */
export interface Spot {
  x: number;
  y: number;
  floor: number;
  buildingId: bigint;
}

/** What the room's panels may know and do. */
export interface Context {
  readonly world: World;
  readonly info: RoomInfo;
  /** Those under way. */
  readonly incidents: Incident[];
  readonly nickname: string;
  /** Names an entry of the catalog in the page's language. */
  label(registry: string, id: string): string;
  /** Sends what the player asked for, or tells them that it cannot go. */
  send(body: Outgoing): void;
  /** Flies there, and into the building unless it is to be seen from outside. */
  goTo(spot: Spot, outside?: boolean): void;
}
