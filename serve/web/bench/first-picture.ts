// Times the first picture of a server's first room, from following its link in the lobby with nothing of the city cached.
// It waits for the room to close before each visit, so start the server with --empty-room-s 1 --resume-s 0.
import { parseArgs } from "node:util";
import { build } from "esbuild";
import type { Browser } from "playwright-core";
import { launchChromium } from "../e2e/chromium";
import { until } from "../e2e/rig";
import type { RoomEntry } from "../src/net/api";
import type { Timeline } from "./probe";

const BAR_WIDTH = 60;
/** A visitor reads the lobby for at least this long, while the new tab settles. */
const LOBBY_MS = 1000;

const { values, positionals } = parseArgs({ allowPositionals: true, options: { visits: { type: "string", default: "5" } } });
if (positionals.length !== 1) throw new Error("Usage: npm run bench:picture -- URL [--visits N]");
const [server] = positionals;
const [probe] = (await build({ entryPoints: ["bench/probe.ts"], bundle: true, write: false })).outputFiles;

const firstRoom = async () => ((await (await fetch(new URL("/api/rooms", server))).json()) as RoomEntry[])[0];
const ms = (time: number) => time.toFixed(0).padStart(5);

async function visit(browser: Browser): Promise<Timeline> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, locale: "en" });
  await page.addInitScript(probe.text);
  await page.goto(server);
  await page.getByLabel("Your nickname").fill("Benchmark");
  await page.waitForTimeout(LOBBY_MS);
  const { id } = await until("the room has closed", async () => [await firstRoom()].find(({ state }) => state === "closed"));
  await page.evaluate((room) => void setTimeout(() => location.assign(`/?room=${room}`)), id);
  await page.waitForURL(/room=/, { waitUntil: "commit" });
  const visited = await page.evaluate(() => timeline);
  await page.close();
  return visited;
}

function printWaterfall({ steps, picture, pixels }: Timeline): void {
  const column = (time: number) => Math.round((time / pixels) * BAR_WIDTH);
  for (const { name, from, to } of [...steps.sort((a, b) => a.from - b.from), { name: "first picture, to its pixels", from: picture, to: pixels }]) {
    console.log(`${name.padEnd(30)}${ms(from)}${ms(to)} ${" ".repeat(column(from))}${"#".repeat(Math.max(column(to) - column(from), 1))}`);
  }
}

const browser = await launchChromium();
try {
  const visits = [];
  while (visits.length < Number(values.visits)) {
    const { picture, blocked, pixels } = visits[visits.push(await visit(browser)) - 1];
    console.log(`first picture ${ms(picture)} ms, of which ${ms(blocked)} in WebGL; pixels ${ms(pixels)} ms`);
  }
  console.log("\nThe median visit:");
  printWaterfall(visits.sort((a, b) => a.picture - b.picture)[visits.length >> 1]);
} finally {
  await browser.close();
}
