import "./world.css";

/** Denser screens cost more than they show. */
const PIXEL_RATIO_MAX = 2;

/** The world's elements: the picture, the lettering over it, and the map's credit. */
export class Stage {
  readonly picture = document.createElement("canvas");
  readonly letters = document.createElement("canvas");
  /** Whether the lettering was last drawn for the night. */
  dark = false;
  private readonly root = document.createElement("div");
  private readonly closing = new AbortController();
  readonly signal = this.closing.signal;
  private size: { width: number; height: number };
  private readonly resizes = new ResizeObserver(([entry]) => (this.size = entry.contentRect));

  constructor(host: HTMLElement) {
    const credit = Object.assign(document.createElement("a"), {
      className: "world-credit", href: "https://www.openstreetmap.org/copyright", target: "_blank", rel: "noopener", textContent: "© OpenStreetMap contributors",
    });
    this.root.className = "world";
    this.root.append(this.picture, this.letters, credit);
    host.prepend(this.root);
    this.size = this.root.getBoundingClientRect();
    this.resizes.observe(this.root);
  }

  /** Gives the canvases and the camera the host's size, and says whether that changed them. */
  fit(camera: { width: number; height: number }): boolean {
    const ratio = Math.min(devicePixelRatio, PIXEL_RATIO_MAX);
    camera.width = Math.max(this.size.width, 1);
    camera.height = Math.max(this.size.height, 1);
    const [width, height] = [Math.ceil(camera.width * ratio), Math.ceil(camera.height * ratio)];
    if (this.picture.width === width && this.picture.height === height) return false;
    for (const canvas of [this.picture, this.letters]) Object.assign(canvas, { width, height });
    return true;
  }

  /** Says in data-picture how much is drawn: "partial" or "complete". The first is also a performance mark, "first-picture". */
  report(drawn: boolean, complete: boolean): void {
    const { dataset } = this.root;
    const state = complete ? "complete" : "partial";
    if (!drawn || dataset.picture === state) return;
    if (!dataset.picture) performance.mark("first-picture");
    dataset.picture = state;
  }

  close(): void {
    this.closing.abort();
    this.resizes.disconnect();
    this.root.remove();
  }
}
