import type { Manifest } from "./city";
import { boundsOf, cornersOf } from "./geometry";
import { type Tile, TILE_M } from "./piece";

/** Gathers a manifest's files into tiles. */
export function tilesOf(files: Manifest["files"]): Tile[] {
  const tiles = new Map<string, Tile>();
  for (const file of files) {
    const match = /^tiles\/(\w+)\/((-?\d+)_(-?\d+))\.arrow$/.exec(file.path);
    if (!match) continue;
    const [, layer, name] = match;
    const [x, y] = [Number(match[3]) * TILE_M, Number(match[4]) * TILE_M];
    const tile: Tile = tiles.get(name) ?? { name, origin: [x, y], extent: [x, y, x + TILE_M, y + TILE_M], layers: [] };
    tile.layers.push(layer);
    if (file.bounds) tile.extent = boundsOf([...cornersOf(tile.extent), ...cornersOf(file.bounds)]);
    tiles.set(name, tile);
  }
  return [...tiles.values()];
}
