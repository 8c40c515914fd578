import { scatter } from "../../city/geometry";

/** The side of the texture that gives surfaces their grain. It repeats, and 128 is neutral. */
export const GRAIN_SIDE = 256;

const eased = (share: number) => share * share * (3 - 2 * share);

/** Makes a field that varies smoothly from -0.5 to 0.5 between the corners of so many cells, and repeats. */
function noise(cellsAcross: number, cellsUp: number): (x: number, y: number) => number {
  const side = cellsAcross + 1;
  const corners = Float32Array.from({ length: side * (cellsUp + 1) }, (_, i) => scatter(((i % side) % cellsAcross) + 997 * (Math.floor(i / side) % cellsUp), cellsAcross));
  return (x, y) => {
    const u = (x * cellsAcross) / GRAIN_SIDE;
    const v = (y * cellsUp) / GRAIN_SIDE;
    const at = Math.floor(v) * side + Math.floor(u);
    const s = eased(u - Math.floor(u));
    const t = eased(v - Math.floor(v));
    return (corners[at] * (1 - s) + corners[at + 1] * s) * (1 - t) + (corners[at + side] * (1 - s) + corners[at + side + 1] * s) * t - 0.5;
  };
}

/** Makes the texture's pixels. The channels are in the order of Grain. */
export function makeGrain(): Uint8Array {
  const pixels = new Uint8ClampedArray(GRAIN_SIDE * GRAIN_SIDE * 4);
  const [mottle, ripple] = [noise(8, 8), noise(14, 64)];
  for (let y = 0, at = 0; y < GRAIN_SIDE; y++) {
    for (let x = 0; x < GRAIN_SIDE; x++, at += 4) {
      const speck = scatter(at, 0) - 0.5;
      pixels[at] = 128 + 11 * mottle(x, y) + 7 * speck;
      pixels[at + 1] = 96;
      pixels[at + 2] = 126 + 75 * Math.max(ripple(x, y) - 0.2, 0);
      pixels[at + 3] = x % 16 && (y + (x & 16) / 2) % 16 ? 129 + 6 * (scatter((x >> 4) + 16 * (((y + (x & 16) / 2) >> 4) & 15), 1) - 0.5) : 113;
    }
  }
  for (let tree = 0; tree < 420; tree++) addCrown(pixels, tree);
  return new Uint8Array(pixels.buffer);
}

function addCrown(pixels: Uint8ClampedArray, tree: number): void {
  const [x, y] = [2, 3].map((purpose) => Math.floor(scatter(tree, purpose) * GRAIN_SIDE));
  const radius = 7 + Math.floor(6 * scatter(tree, 4));
  const tone = 112 + 30 * scatter(tree, 5);
  for (let j = -radius - 3; j <= radius; j++) {
    for (let i = -radius - 1; i <= radius + 1; i++) {
      const at = (((y + j) & (GRAIN_SIDE - 1)) * GRAIN_SIDE + ((x + i) & (GRAIN_SIDE - 1))) * 4 + 1;
      const out = Math.sqrt(i * i + j * j) / radius;
      const cover = Math.min(Math.max((1 - out) * radius, 0), 1);
      const under = pixels[at] - (i * i + (j + 2) ** 2 < radius * radius ? 12 : 0);
      pixels[at] = under + (tone + (12 * j) / radius - 10 * out * out - under) * cover;
    }
  }
}
