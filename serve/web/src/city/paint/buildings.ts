import type { Catalog } from "../catalog";
import { area, boundsOf, centreOf, clamp, contains, cornersOf, direction, distance, edges, grainOf, left, placed, type Point, type Polygon, scaled, scatter } from "../geometry";
import type { BuildingRow } from "../read/folder";
import { blend, type Colour, colour, colourOf, faded, INK, ROOF, WHITE } from "./colour";
import { shrink } from "./roof";
import { type Mesh, packBytes, type Sheet, triangulate } from "./sheet";

/** What the building shader draws on a face. */
export enum Face { Flat, Wall, Tiled }

const PLASTER = ["#f6ead2", "#f1dfc0", "#efe6da", "#ead3bb", "#e4e0d2"].map(colour);
const WEATHERING = ["#a8563c", "#c9704a", "#7d7a7c", "#e8c39a", "#8f5f4a"].map(colour);
const GRAVEL = colour("#c4bdb2");
const WINDOW_PITCH_M = 2.8;
const PITCH = 0.55;
// A building within all of these has a pitched roof.
const PITCHED_LEVELS_MAX = 6;
const PITCHED_M2_MAX = 900;
const PITCHED_CORNERS_MAX = 40;

export function paintBuildings(sheet: Sheet, catalog: Catalog, rows: BuildingRow[]): void {
  const mesh = sheet.on("buildings");
  // Open roofs come last, since what is under them shows through.
  for (const row of [...rows.filter(({ form }) => form === "solid"), ...rows.filter(({ form }) => form === "roof")]) {
    const { id, name, use, levels, homes, beds, jobs, height_m: height } = row;
    const footprint = row.geometry.map((ring, i) => (area(ring) > 0 === (i === 0) ? ring : ring.toReversed()));
    const enterable = row.form === "solid" && (catalog.uses[use]?.enterable ?? false);
    const bounds = boundsOf(footprint[0]);
    const paint = colourOf(catalog.uses[use], ROOF);
    const solid = new Solid(mesh, id, enterable ? Math.min(levels, 255) : 0);
    if (row.form === "roof") solid.flat(footprint, height, faded(paint, 0.6));
    else solid.build(footprint, height, levels, paint);

    sheet.buildings.push({ id, osm: `${row.osm_type}/${row.osm_id}`, name, use, levels, height, homes, beds, jobs, enterable, footprint, bounds });
    const size = Math.sqrt(area(footprint[0]));
    if (name) sheet.captions.push({ kind: "building", text: name, at: centreOf(bounds), angle: 0, space: 1.3 * size, height, rank: size / 2 });
  }
}

/** The faces of one building. */
class Solid {
  /** It opens to show any floor below `floors`. */
  constructor(
    private readonly mesh: Mesh,
    private readonly id: number,
    private readonly floors: number,
  ) {}

  build(footprint: Polygon, height: number, levels: number, paint: Colour): void {
    const pick = (colours: Colour[], purpose: number) => colours[Math.floor(scatter(this.id, purpose) * colours.length)];
    const m2 = area(footprint[0]);
    this.walls(footprint, 0, height, this.floors ? levels : 0, blend(pick(PLASTER, 0), paint, 0.15));
    if (levels <= PITCHED_LEVELS_MAX && m2 <= PITCHED_M2_MAX && footprint.flat().length <= PITCHED_CORNERS_MAX) {
      this.pitchedRoof(footprint, height, blend(paint, pick(WEATHERING, 1), 0.25 + 0.25 * scatter(this.id, 2)));
    } else {
      this.flatRoof(footprint, height, blend(paint, pick(WEATHERING, 1), 0.12), m2);
    }
  }

  private bytes(tilt: Point, face: Face): number {
    return packBytes(tilt[0] * 127 + 128, tilt[1] * 127 + 128, this.floors, face);
  }

  private walls(outline: Polygon, base: number, top: number, storeys: number, paint: Colour): void {
    outline.flatMap(edges).forEach(([a, b], wall) => {
      const windows = storeys && Math.floor(distance(a, b) / WINDOW_PITCH_M);
      const bytes = this.bytes(left(direction(b, a)), Face.Wall);
      const seed = Math.floor(scatter(this.id, wall + 8) * 1000);
      this.mesh.quad();
      this.mesh.vertex(a, base, 0, 0, seed, paint, bytes);
      this.mesh.vertex(b, base, windows, 0, seed, paint, bytes);
      this.mesh.vertex(b, top, windows, storeys, seed, paint, bytes);
      this.mesh.vertex(a, top, 0, storeys, seed, paint, bytes);
    });
  }

  flat(polygon: Polygon, height: number, paint: Colour): void {
    if (!polygon.length) return;
    this.mesh.triangles(triangulate(polygon));
    for (const p of polygon.flat()) this.mesh.vertex(p, height, 0, 0, 0, paint, this.bytes([0, 0], Face.Flat));
  }

  private pitchedRoof(footprint: Polygon, eaves: number, paint: Colour): void {
    const { slopes, top, inset } = shrink(footprint, 6.5);
    for (const { corners, from, to, inwards } of slopes) {
      const bytes = this.bytes(scaled(inwards, -0.8), Face.Tiled);
      this.mesh.quad();
      corners.forEach((p, i) => this.mesh.vertex(p, eaves + (i < 2 ? from : to) * PITCH, 0, i < 2 ? from : to, 0, paint, bytes));
    }
    this.flat(top, eaves + inset * PITCH, paint);
  }

  private flatRoof(footprint: Polygon, height: number, paint: Colour, m2: number): void {
    const { slopes, top } = shrink(footprint, 0.55);
    const deck = blend(paint, GRAVEL, 0.55 + 0.2 * scatter(this.id, 2));
    for (const { corners } of slopes) this.flat([corners], height, blend(paint, WHITE, 0.12));
    const shade = shrink(top, 0.25);
    for (const { corners } of shade.slopes) this.flat([corners], height, blend(deck, INK, 0.25));
    this.flat(shade.top, height, deck);

    // Lift heads and air handlers.
    const [west, south, east, north] = boundsOf(footprint[0]);
    const axis = grainOf(footprint[0]);
    for (let i = 0; i < clamp(m2 / 80, 2, 60); i++) {
      const roll = (purpose: number) => scatter(this.id + i * 7919, purpose + 3);
      const at: Point = [west + (east - west) * roll(0), south + (north - south) * roll(1)];
      const box = (margin: number) => cornersOf([-margin, -margin, 1.2 + 3 * roll(2) + margin, 1.2 + 1.5 * roll(3) + margin]).map((p) => placed(at, axis, p));
      if (!box(1.2).every((p) => contains(footprint, p))) continue;
      const lid = height + 1 + 1.5 * roll(4);
      this.walls([box(0)], height, lid, 0, blend(deck, INK, 0.15));
      this.flat([box(0)], lid, blend(deck, WHITE, 0.2 + 0.3 * roll(4)));
    }
  }
}
