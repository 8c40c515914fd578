// Runs in a page before its own script, and notes when each step towards the first picture happens.

export interface Step {
  name: string;
  /** Milliseconds from following the link. */
  from: number;
  to: number;
}

export interface Timeline {
  steps: Step[];
  /** The page's `first-picture` mark. */
  picture: number;
  /** How long the page's thread had been held up in WebGL by then. */
  blocked: number;
  /** When the renderer had finished that picture. */
  pixels: number;
}

declare global {
  var timeline: Promise<Timeline>;
}

type Method = (this: unknown, ...args: unknown[]) => unknown;

/** A call of WebGL that takes longer than this is a step of its own. */
const SLOW_CALL_MS = 5;
/** By the first byte of a message, which is its field's number and wire type. */
const SENT: Partial<Record<number, string>> = { 10: "Join", 18: "Subscribe" };
const RECEIVED: Partial<Record<number, string>> = { 10: "Welcome", 18: "Snapshot" };

const steps: Step[] = [];
let blocked = 0;
let gl: WebGL2RenderingContext | undefined;

function note(name: string | undefined, from = performance.now()): void {
  if (name) steps.push({ name, from, to: performance.now() });
}

/** Has `after` called whenever a method returns. */
function watch(owner: object, key: string, after: (began: number, self: unknown, args: unknown[]) => void): void {
  const method = Reflect.get(owner, key) as Method;
  Reflect.set(owner, key, function (this: unknown, ...args: unknown[]) {
    const began = performance.now();
    const result = method.apply(this, args);
    after(began, this, args);
    return result;
  });
}

function watchGraphics(owner: object, key: string): void {
  watch(owner, key, (began, self) => {
    if (self instanceof WebGL2RenderingContext) gl = self;
    blocked += performance.now() - began;
    if (performance.now() - began > SLOW_CALL_MS) note(`WebGL ${key}`, began);
  });
}

watchGraphics(HTMLCanvasElement.prototype, "getContext");
for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(WebGL2RenderingContext.prototype))) {
  if (typeof value === "function") watchGraphics(WebGL2RenderingContext.prototype, key);
}

watch(WebSocket.prototype, "send", (_, socket, [bytes]) => {
  const name = SENT[(bytes as Uint8Array)[0]];
  note(name);
  if (name === "Join") (socket as WebSocket).addEventListener("message", ({ data, timeStamp }: MessageEvent<ArrayBuffer>) => note(RECEIVED[new Uint8Array(data)[0]], timeStamp));
});

watch(Worker.prototype, "postMessage", (began, worker, [request]) => {
  const { id, service, argument } = request as { id: number; service: string; argument?: { kind?: string } };
  (worker as Worker).addEventListener("message", ({ data }: MessageEvent<{ id: number }>) => data.id === id && note(`worker: ${argument?.kind ?? service}`, began));
});

globalThis.timeline = new Promise((resolve) => {
  watch(performance, "mark", (picture, _, [name]) => {
    if (name !== "first-picture") return;
    const files = performance.getEntriesByType("resource").map((file) => ({ name: file.name.replace(/.*\//, ""), from: file.startTime, to: file.startTime + file.duration }));
    const before = { steps: [...steps, ...files], picture, blocked };
    gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)); // It waits for the renderer.
    resolve({ ...before, pixels: performance.now() });
  });
});
