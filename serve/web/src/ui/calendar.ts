// Game time, which is milliseconds from Monday 00:00.
import type { Words } from "./words/en";

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

const twoDigits = (value: number) => String(Math.floor(value)).padStart(2, "0");

export const hourOf = (timeMs: number) => (timeMs % DAY_MS) / (60 * MINUTE_MS);
export const clockText = (timeMs: number) => `${twoDigits(hourOf(timeMs))}:${twoDigits((timeMs / MINUTE_MS) % 60)}`;
export const weekdayText = (t: Words, timeMs: number) => t.weekdays[Math.floor(timeMs / DAY_MS) % 7];
export const dayNumber = (timeMs: number) => Math.floor(timeMs / DAY_MS) + 1;
