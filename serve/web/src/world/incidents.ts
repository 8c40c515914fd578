import { contains, grown, holds, type Point, type Polygon } from "../city/geometry";
import type { Building } from "../city/piece";
import type { Incident, RoadMark } from "../gen/wire_pb";
import type { Camera } from "./camera";
import { FLASHING, LIT, Prop, type Props, type Size } from "./props";
import { CAR_SIZES } from "./vehicles";

const STALL: Size = [2.6, 3.4], CONE: Size = [0.5, 0.5];
const STAGES: Size[] = [[6, 10], [4.2, 7], [2.6, 4.4]];
const FLAMES_MAX = 14, STALLS_MAX = 10;
const GOLDEN_ANGLE = 2.39996;

/** A closed street may be long, so an incident this far outside the view may show in it. */
const REACH_M = 300;

/** What has been loaded around the camera. */
interface Surroundings {
  buildings: Building[];
  waters: Polygon[];
}

interface Placed {
  at: Point;
  heading: number;
  look: number;
  size: Size;
  paint: number;
  /** Set for what is drawn over the roofs. */
  height?: number;
}

/** Points that spread evenly out from a centre, about gap apart. */
function spiral([x, y]: Point, gap: number, count: number): Point[] {
  return Array.from({ length: count }, (_, i) => [x + 0.6 * gap * Math.sqrt(i) * Math.cos(i * GOLDEN_ANGLE), y + 0.6 * gap * Math.sqrt(i) * Math.sin(i * GOLDEN_ANGLE)]);
}

/** A place some metres ahead of a mark, and some to its left. */
function offset({ x, y, heading }: RoadMark, ahead: number, left: number): { at: Point; heading: number } {
  const angle = (heading * Math.PI) / 180;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { at: [x / 100 + ahead * cos - left * sin, y / 100 + ahead * sin + left * cos], heading: angle };
}

function fire(centre: Point, building: Building | undefined): Placed[] {
  const seats = building ? spiral(centre, 4.5, 80).filter((at) => contains(building.footprint, at)).slice(0, FLAMES_MAX) : [];
  if (!seats.length) seats.push(centre);
  const height = building?.height ?? 0;
  return [
    ...seats.map((at, paint): Placed => ({ at, heading: 0, look: Prop.FLAME, size: [9, 9], paint, height })),
    { at: [centre[0] + 19, centre[1] + 11], heading: 0.52, look: Prop.SMOKE, size: [56, 30], paint: 0, height },
  ];
}

function crash(mark: RoadMark, paint: number): Placed[] {
  const kerb = 1.1 - mark.widthCm / 200;
  const wreck = (ahead: number, turned: number, i: number): Placed => {
    const { at, heading } = offset(mark, ahead, kerb);
    return { at, heading: heading + turned, look: Prop.CAR | FLASHING, size: CAR_SIZES[i], paint: (paint + 11 * i) % 32 };
  };
  const cones = [-8, -6, 6].map((ahead, i): Placed => ({ ...offset(mark, ahead, kerb - 0.6 + 0.6 * i), look: Prop.CONE, size: CONE, paint }));
  const smoke: Placed = { ...offset(mark, 4, kerb), look: Prop.SMOKE, size: [10, 5], paint, height: 1 };
  return [wreck(-2, 0.2, 0), wreck(1.6, -0.75, 1), ...cones, smoke];
}

/** Stalls, or the largest stage that fits, on the nearest pitches that are clear of the obstacles. */
function gathering(pitches: RoadMark[], staged: boolean, obstacles: Polygon[]): Placed[] {
  const placed: Placed[] = [];
  const look = (staged ? Prop.STAGE : Prop.STALL) | LIT;
  for (const size of staged ? STAGES : [STALL]) {
    const [depth, width] = size;
    for (const pitch of pitches) {
      const { at, heading } = offset(pitch, 0, 0);
      const outline = [[0, 0], [1, 1], [1, -1], [-1, 1], [-1, -1]].map(([ahead, left]) => offset(pitch, 0.4 * ahead * depth, 0.4 * left * width).at);
      if (pitch.widthCm < 100 * depth || placed.some((other) => Math.hypot(other.at[0] - at[0], other.at[1] - at[1]) < 1.25 * width)) continue;
      if (obstacles.some((obstacle) => outline.some((point) => contains(obstacle, point)))) continue;
      if (placed.push({ at, heading, look, size, paint: placed.length }) === (staged ? 1 : STALLS_MAX)) return placed;
    }
  }
  return placed;
}

/** What an incident puts in the streets. An illness puts nothing there. */
function stage({ id, kind, serial, place, marks }: Incident, { buildings, waters }: Surroundings): Placed[] {
  const centre: Point = [(place?.x ?? 0) / 100, (place?.y ?? 0) / 100];
  switch (kind) {
    case "fire":
      return fire(centre, buildings.find((building) => building.id === Number(place?.buildingId)));
    case "accident":
      return marks.flatMap((mark) => crash(mark, Number(serial)));
    case "closure":
      return marks.map((mark) => ({ ...offset(mark, 0, 0), look: Prop.BARRIER | FLASHING, size: [0.7, mark.widthCm / 100], paint: 0 }));
    case "gathering":
      return gathering(marks, id === "concert", [...buildings.map(({ footprint }) => footprint), ...waters]);
  }
  return [];
}

/** The incidents under way, as they are drawn. */
export class Scenes {
  private incidents: Incident[] = [];
  private placed: Placed[] = [];
  /** Which incidents, among how many buildings and waters, have been staged. */
  private staged = "";

  get showing(): boolean {
    return this.placed.length > 0;
  }

  set(incidents: Incident[]): void {
    this.incidents = incidents;
  }

  /** Stages those that are near the camera. */
  update({ rect }: Camera, around: Surroundings): void {
    const near = this.incidents.filter(({ place }) => place && holds(grown(rect, REACH_M), [place.x / 100, place.y / 100]));
    const key = [around.buildings.length, around.waters.length, ...near.map(({ serial }) => serial)].join();
    if (key !== this.staged) this.placed = near.flatMap((incident) => stage(incident, around));
    this.staged = key;
  }

  add(ground: Props, sky: Props, camera: Camera): void {
    for (const { at, heading, look, size, paint, height } of this.placed) {
      const [x, y] = height ? camera.toCity(camera.toScreen(at, height)) : at;
      (height === undefined ? ground : sky).add(x, y, heading, look, size, paint);
    }
  }
}
