import type { Path, Polygon } from "../geometry";

const POINT = 1;
const LINE = 2;

/** Decodes little-endian well-known binary. A point or a line comes as a polygon of one path. */
export function readWkb(bytes: Uint8Array): Polygon {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = 1;
  const count = () => view.getUint32((at += 4) - 4, true);
  const path = (points: number) => {
    const read: Path = [];
    for (; points > 0; points--, at += 16) read.push([view.getFloat64(at, true), view.getFloat64(at + 8, true)]);
    return read;
  };
  const type = count();
  if (type === POINT) return [path(1)];
  if (type === LINE) return [path(count())];
  return Array.from({ length: count() }, () => path(count()).slice(0, -1));
}
