import { type Catalog, labelOf } from "./catalog";
import { boundsOf, cornersOf, type Rect, touches } from "./geometry";
import { type Reply, type Request, type Services, type Tile, TILE_M } from "./piece";
import { download } from "./read/download";

/** The parts of manifest.json that the client reads. */
export interface Manifest {
  name: string;
  digest: string;
  bounds: Rect;
  attribution: string;
  files: { path: string; rows: number; bounds?: Rect }[];
}

type Result<Service extends keyof Services> = ReturnType<Services[Service]>;

// One worker serves the page for its whole life. It starts with the page, so that it is ready by the first request.
const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const waiting = new Map<number, (reply: Reply) => void>();
let requests = 0;
worker.onmessage = ({ data }: MessageEvent<Reply>) => {
  waiting.get(data.id)?.(data);
  waiting.delete(data.id);
};

function ask<Service extends keyof Services>(folder: string, service: Service, argument?: unknown): Result<Service> {
  const request: Request = { id: requests++, folder, service, argument };
  worker.postMessage(request);
  return new Promise<unknown>((resolve, reject) => {
    waiting.set(request.id, ({ result, error }) => (error === undefined ? resolve(result) : reject(new Error(error))));
  }) as Result<Service>;
}

/** A city's files on the server. They are decoded and turned into triangles off the main thread. */
export class City {
  private readonly tiles = new Map<string, Tile>();

  /** Takes a manifest's address, as in Welcome or /api/cities. */
  static async open(manifestUrl: string): Promise<City> {
    const folder = new URL(".", new URL(manifestUrl, location.href)).href;
    const [manifest, catalog] = await Promise.all([download(manifestUrl).then((answer) => answer.json() as Promise<Manifest>), ask(folder, "catalog")]);
    return new City(folder, manifest, catalog);
  }

  private constructor(
    private readonly folder: string,
    readonly manifest: Manifest,
    readonly catalog: Catalog,
  ) {
    for (const file of manifest.files) {
      const match = /^tiles\/(\w+)\/((-?\d+)_(-?\d+))\.arrow$/.exec(file.path);
      if (!match) continue;
      const [, layer, name] = match;
      const [x, y] = [Number(match[3]) * TILE_M, Number(match[4]) * TILE_M];
      const tile: Tile = this.tiles.get(name) ?? { name, origin: [x, y], extent: [x, y, x + TILE_M, y + TILE_M], layers: [] };
      tile.layers.push(layer);
      if (file.bounds) tile.extent = boundsOf([...cornersOf(tile.extent), ...cornersOf(file.bounds)]);
      this.tiles.set(name, tile);
    }
  }

  /** Names an entry of the catalog, as in label("ru", "uses", "school"). */
  label(language: string, registry: string, id: string): string {
    return labelOf(this.catalog, language, registry, id);
  }

  /** Lists the tiles whose content may touch rect. */
  tilesIn(rect: Rect): Tile[] {
    const found = [];
    for (const tile of this.tiles.values()) if (touches(tile.extent, rect)) found.push(tile);
    return found;
  }

  /** The bounds of the tiles that have buildings. */
  builtUp(): Rect {
    return boundsOf([...this.tiles.values()].flatMap((tile) => (tile.layers.includes("buildings") ? cornersOf(tile.extent) : [])));
  }

  ask<Service extends keyof Services>(service: Service, ...[argument]: Parameters<Services[Service]>): Result<Service> {
    return ask(this.folder, service, argument);
  }
}
