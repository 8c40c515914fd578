import { type Catalog, labelOf } from "./catalog";
import { boundsOf, cornersOf, type Rect, touches } from "./geometry";
import type { Reply, Request, Services, Tile } from "./piece";
import { download } from "./read/download";
import { tilesOf } from "./tiles";

/** The parts of manifest.json that the client reads. */
export interface Manifest {
  name: string;
  digest: string;
  bounds: Rect;
  attribution: string;
  files: { path: string; bounds?: Rect }[];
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
  private readonly tiles: Tile[];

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
    this.tiles = tilesOf(manifest.files);
  }

  /** Names an entry of the catalog, as in label("ru", "uses", "school"). */
  label(language: string, registry: string, id: string): string {
    return labelOf(this.catalog, language, registry, id);
  }

  /** Lists the tiles whose content may touch rect. */
  tilesIn(rect: Rect): Tile[] {
    return this.tiles.filter((tile) => touches(tile.extent, rect));
  }

  /** The bounds of the tiles that have buildings. */
  builtUp(): Rect {
    return boundsOf(this.tiles.flatMap((tile) => (tile.layers.includes("buildings") ? cornersOf(tile.extent) : [])));
  }

  ask<Service extends keyof Services>(service: Service, ...[argument]: Parameters<Services[Service]>): Result<Service> {
    return ask(this.folder, service, argument);
  }
}
