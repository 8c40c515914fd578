import { tableFromIPC } from "@uwdata/flechette";
import type { Catalog } from "../catalog";
import { type Path, type Point, type Polygon, scaled } from "../geometry";
import type { Finding, Tile } from "../piece";
import { Frame, type Interior, readInterior } from "./interior";
import { readManifest } from "./manifest";
import { readRoomMesh, readTileMesh } from "./navmesh";
import { Varints } from "./varints";
import { readWkb } from "./wkb";

interface Feature {
  osm_id: number;
  geometry: Polygon;
}

export type AreaRow = Feature & { osm_type: string; kind: string; level: number };
export type RoadRow = Feature & { name: string; class: string; width_m: number; lanes: number; oneway: boolean; level: number };
export type ObjectRow = Feature & { type: string; facing: number; level: number };
export type BuildingRow = Feature &
  Record<"osm_type" | "name" | "use" | "form", string> &
  Record<"id" | "levels" | "height_m" | "homes" | "beds" | "jobs", number>;

export interface OverviewRow {
  layer: string;
  kind: string;
  shapes: Polygon[];
}

interface FloorMeshRow {
  building_id: number;
  frame: Int32Array;
  plans: Uint16Array[];
  room_ends: Uint32Array;
  rooms: Uint8Array;
}

/** Enough for the few tiles whose buildings are being opened one by one. */
const FILES_KEPT = 48;

async function download(url: string): Promise<Response> {
  const answer = await fetch(url);
  if (!answer.ok) throw new Error(`${url}: HTTP ${answer.status}`);
  return answer;
}

async function readRows<Row>(answer: Response): Promise<Row[]> {
  const rows = tableFromIPC(await answer.arrayBuffer()).toArray() as Record<string, unknown>[];
  for (const row of rows) if (row.geometry) row.geometry = readWkb(row.geometry as Uint8Array);
  return rows as Row[];
}

/** Reads the files of one city. */
export class Folder {
  private readonly recent = new Map<string, Promise<unknown>>();
  private catalogOnce?: Promise<Catalog>;

  constructor(private readonly url: string) {}

  private file<Content>(path: string, decode: (answer: Response) => Promise<Content>): Promise<Content> {
    const content = this.recent.get(path) ?? download(this.url + path).then(decode);
    this.recent.delete(path);
    this.recent.set(path, content);
    content.catch(() => this.recent.delete(path));
    if (this.recent.size > FILES_KEPT) this.recent.delete([...this.recent.keys()][0]);
    return content as Promise<Content>;
  }

  private rows<Row>(path: string): Promise<Row[]> {
    return this.file(path, readRows<Row>);
  }

  private async layer<Row>(layer: string, tile: Tile): Promise<Row[]> {
    return tile.layers.includes(layer) ? this.rows(`tiles/${layer}/${tile.name}.arrow`) : [];
  }

  areas = (tile: Tile) => this.layer<AreaRow>("areas", tile);
  roads = (tile: Tile) => this.layer<RoadRow>("roads", tile);
  buildings = (tile: Tile) => this.layer<BuildingRow>("buildings", tile);
  objects = (tile: Tile) => this.layer<ObjectRow>("objects", tile);
  manifest = () => this.file("manifest.json", readManifest);
  findings = () => this.file("report.json", async (answer) => ((await answer.json()) as { findings: Finding[] }).findings);

  catalog(): Promise<Catalog> {
    this.catalogOnce ??= this.rows<{ json: string }>("tables/catalog.arrow").then(([row]) => JSON.parse(row.json) as Catalog);
    this.catalogOnce.catch(() => (this.catalogOnce = undefined));
    return this.catalogOnce;
  }

  overview(): Promise<OverviewRow[]> {
    return this.file("tables/overview.arrow", async (answer) =>
      (await readRows<{ layer: string; kind: string; shapes: Uint8Array }>(answer)).map((row) => {
        const from = new Varints(row.shapes);
        const point = () => from.step();
        const ring = () => from.list(point);
        const shapes = [];
        while (!from.done) shapes.push(from.list(ring));
        return { ...row, shapes };
      }),
    );
  }

  async interior(tile: Tile, building: number): Promise<Interior | undefined> {
    const row = (await this.layer<{ building_id: number; interior: Uint8Array }>("interiors", tile)).find((r) => r.building_id === building);
    return row && readInterior(row.interior);
  }

  async navmesh(tile: Tile): Promise<{ level: number; cells: Path[] }[]> {
    const rows = await this.layer<{ level: number; mesh: Uint8Array }>("navmesh", tile);
    return rows.map(({ level, mesh }) => ({ level, cells: readTileMesh(mesh).map((cell) => cell.map((p) => scaled(p, 0.01))) }));
  }

  async floorMesh(tile: Tile, building: number, floor: number): Promise<Path[]> {
    const row = (await this.layer<FloorMeshRow>("floor_meshes", tile)).find((r) => r.building_id === building);
    const plan = row?.plans.find(([from, to]) => from <= floor && floor <= to);
    if (!row || !plan) return [];
    const [, , first, count] = plan;
    const frame = new Frame([row.frame[0], row.frame[1]], [row.frame[2], row.frame[3]]);
    const rooms = Array.from({ length: count }, (_, i) => row.rooms.subarray(first + i ? row.room_ends[first + i - 1] : 0, row.room_ends[first + i]));
    return rooms.flatMap(readRoomMesh).map((cell) => cell.map(frame.toCity));
  }

  async locate(objects: string[]): Promise<Point[]> {
    const wanted = new Set(objects);
    const osmOf = (id: number) => `${id & 512 ? "relation" : "way"}/${Math.floor(id / 1024)}`;
    const places = await this.rows<{ building_id: number; centre_cm: Int32Array }>("tables/places.arrow");
    return places.filter((place) => wanted.has(osmOf(place.building_id))).map(({ centre_cm: [x, y] }) => [x / 100, y / 100]);
  }
}
