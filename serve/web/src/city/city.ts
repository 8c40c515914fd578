import { type Catalog, labelOf } from "./catalog";
import { boundsOf, cornersOf, type Rect, touches } from "./geometry";
import type { Manifest, Piece, Reply, Request, Services, Tile } from "./piece";

type Result<Service extends keyof Services> = ReturnType<Services[Service]>;

// One worker serves the page for its whole life. It starts with the page, so that it is ready by the first request.
const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const waiting = new Map<number, (reply: Reply) => void>();
let requests = 0;

/** It settles once the worker is running, which it cannot begin to do while the page's thread is held up. */
export const workerStarted = new Promise<void>((resolve, reject) => {
  worker.onerror = () => reject(new Error("The worker did not start."));
  worker.onmessage = () => {
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      waiting.get(data.id)?.(data);
      waiting.delete(data.id);
    };
    resolve();
  };
});

function ask<Service extends keyof Services>(folder: string, service: Service, argument?: unknown): Result<Service> {
  const request: Request = { id: requests++, folder, service, argument };
  worker.postMessage(request);
  return new Promise<unknown>((resolve, reject) => {
    waiting.set(request.id, ({ result, error }) => (error === undefined ? resolve(result) : reject(new Error(error))));
  }) as Result<Service>;
}

/** A city's files on the server. They are decoded and turned into triangles off the main thread. */
export class City {
  /** Takes a manifest's address, as in Welcome or /api/cities. All that it needs is asked for before it returns. */
  static async open(manifestUrl: string): Promise<City> {
    const folder = new URL(".", new URL(manifestUrl, location.href)).href;
    return new City(folder, ...(await Promise.all([ask(folder, "manifest"), ask(folder, "catalog"), ask(folder, "piece", { kind: "overview" })])));
  }

  private constructor(
    private readonly folder: string,
    readonly manifest: Manifest,
    readonly catalog: Catalog,
    readonly overview: Piece,
  ) {}

  /** Names an entry of the catalog, as in label("ru", "uses", "school"). */
  label(language: string, registry: string, id: string): string {
    return labelOf(this.catalog, language, registry, id);
  }

  /** Lists the tiles whose content may touch rect. */
  tilesIn(rect: Rect): Tile[] {
    return this.manifest.tiles.filter((tile) => touches(tile.extent, rect));
  }

  /** The bounds of the tiles that have buildings. */
  builtUp(): Rect {
    return boundsOf(this.manifest.tiles.flatMap((tile) => (tile.layers.includes("buildings") ? cornersOf(tile.extent) : [])));
  }

  ask<Service extends keyof Services>(service: Service, ...[argument]: Parameters<Services[Service]>): Result<Service> {
    return ask(this.folder, service, argument);
  }
}
