import { type Point, ramp } from "../city/geometry";

export type Tint = [red: number, green: number, blue: number];

/** The light at one moment. Tints multiply what they fall on. */
export interface Daylight {
  open: Tint;
  shade: Tint;
  indoors: Tint;
  /** Where the shadow of a point one metre up falls. */
  shadow: Point;
  /** From 0 by day to 1 at night, when lamps are lit. */
  night: number;
  /** The share of windows that are lit at night. */
  awake: number;
}

const HOUR_MS = 3_600_000;
const NIGHT: Tint = [0.27, 0.32, 0.5];
const SKY: [hour: number, tint: Tint][] = [
  [0, NIGHT], [4.8, NIGHT], [5.8, [0.62, 0.56, 0.68]], [6.5, [1.02, 0.9, 0.8]], [7.3, [1.04, 1.01, 0.96]], [12, [1.02, 1.02, 1]],
  [17, [1.03, 1, 0.95]], [19.1, [1.08, 0.95, 0.84]], [20, [0.6, 0.55, 0.7]], [21, NIGHT], [24, NIGHT],
];

const mix = (a: Tint, b: Tint, share: number) => a.map((value, i) => value + (b[i] - value) * share) as Tint;

export function daylightAt(timeMs: number): Daylight {
  const hour = (((timeMs / HOUR_MS) % 24) + 24) % 24;
  const next = SKY.findIndex(([from]) => from > hour);
  const open = mix(SKY[next - 1][1], SKY[next][1], ramp(hour, SKY[next - 1][0], SKY[next][0]));
  const night = Math.max(ramp(hour, 6.4, 5.4), ramp(hour, 19.3, 20.4));
  const shaded = mix([0.75, 0.77, 0.85], [0.86, 0.86, 0.9], night);
  // The sun crosses the top of the screen, since relief that is lit from below looks inside out. At night it goes back.
  const across = hour < 5 || hour > 21 ? 1 - ((hour + 3) % 24) / 4 : (hour - 13) / 8;
  return {
    open,
    shade: open.map((value, i) => value * shaded[i]) as Tint,
    indoors: mix([1.02, 1, 0.97], [0.56, 0.57, 0.66], night),
    shadow: [across * (0.75 - 0.5 * night), -0.3],
    night,
    awake: 0.08 + 0.5 * (hour > 12 ? ramp(hour, 24, 21.5) : ramp(hour, 4.5, 6.5)),
  };
}
