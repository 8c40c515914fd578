import { clamp } from "../city/geometry";
import { Lod } from "../gen/view_pb";
import { throttled } from "../net/pace";
import { SCALES, type View, type World } from "../world/world";
import { button, h, patch } from "./dom";
import { fragmentOf, type Place, placeOf } from "./links";
import { iconButton } from "./widgets";
import { t } from "./words";

const FLOORS_LISTED = 7;
const ZOOM_STEP = 2;
/** Browsers refuse more frequent changes of address. */
const ADDRESS_MS = 500;
/** Close enough for roofs to be off, and far enough to see a whole building or the way ahead. */
export const INDOOR_SCALE = 1.6 * SCALES.room;

/** Puts the camera where a link has it, if it does. */
export function showPlace(world: World, place: Place | undefined): void {
  if (!place) return;
  world.jumpTo(place);
  world.setFloor(place.floor);
}

/** The buttons for zoom and floors. It also keeps the camera in the page's address, and obeys a pasted one. */
export class CameraRail {
  readonly element = h("nav", { class: "rail" });
  private readonly record = throttled(ADDRESS_MS, (view: View) => history.replaceState(null, "", fragmentOf(view)));
  private shown = "";

  constructor(private readonly world: World, private readonly follow?: (resident: number) => void) {
    this.restore(placeOf(location.hash));
    addEventListener("hashchange", ({ newURL }) => this.restore(placeOf(new URL(newURL).hash)));
  }

  private restore(place: Place | undefined): void {
    showPlace(this.world, place);
    if (place?.follow !== undefined) this.follow?.(place.follow);
  }

  show(view: View): void {
    const { world } = this;
    this.record(view);
    const summary = [view.lod, view.floor, view.floors].join();
    if (summary === this.shown) return;
    this.shown = summary;
    patch(this.element,
      h("div", { class: "panel" },
        iconButton("plus", t.room.zoomIn, () => world.zoomBy(1 / ZOOM_STEP)),
        iconButton("minus", t.room.zoomOut, () => world.zoomBy(ZOOM_STEP)),
        iconButton("map", t.room.wholeCity, () => world.showAll()),
        iconButton("home", t.room.inside, () => world.flyTo({ scale: INDOOR_SCALE }))),
      view.lod === Lod.FLOOR && this.floorSelector(view));
  }

  private floorSelector({ floor, floors }: View): HTMLElement {
    const count = Math.max(floors, floor + 1);
    const listed = Math.min(count, FLOORS_LISTED);
    const top = clamp(floor + (FLOORS_LISTED >> 1), listed - 1, count - 1);
    const choose = (chosen: number) => () => this.world.setFloor(chosen);
    return h("div", { class: "panel floors", role: "group", "aria-label": t.room.floors },
      h("small", {}, t.room.floors),
      iconButton("up", t.room.floorUp, choose(floor + 1), floor + 1 >= count),
      Array.from({ length: listed }, (_, i) => top - i).map((each) =>
        button({ class: "round", "aria-label": t.floor(each), "aria-pressed": String(each === floor), onclick: choose(each) }, t.floorShort(each))),
      iconButton("down", t.room.floorDown, choose(floor - 1), floor === 0));
  }
}
