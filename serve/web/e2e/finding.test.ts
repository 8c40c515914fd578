// Searching, the town's views, the viewer and the choice of a new city, in each language and in a small window.
import assert from "node:assert/strict";
import { after, afterEach, before, describe, test } from "node:test";
import type { Page } from "playwright-core";
import { distance, type Point } from "../src/city/geometry";
import { PALETTE } from "../src/generated/palette";
import type { LocatedObject } from "../src/net/api";
import { cityLink, fragmentOf, roomLink } from "../src/ui/links";
import { en } from "../src/ui/words/en";
import { ru } from "../src/ui/words/ru";
import { assertUsable } from "./accessibility";
import { markup, Rig, until } from "./rig";

const [WIDTH, HEIGHT] = [800, 600];
/** In the sample town. */
const DIVIDED_AVENUE = { x: 2432.6, y: 615.3 };

const rig = new Rig();
let room: { id: string; city_digest: string; residents: number };

const get = async <Answer>(path: string) => (await (await fetch(`${rig.url}/api/${path}`)).json()) as Answer;

before(async () => {
  await rig.prepare();
  await rig.start({ rasterTiles: false, interventions: true });
  [room] = await get<(typeof room)[]>("rooms");
});
afterEach(() => assert.deepEqual(rig.complaints.splice(0), []));
after(() => rig.close());

for (const t of [en, ru]) {
  describe(t.languageName, () => {
    let page: Page;
    const named = (name: string) => page.getByRole("button", { name, exact: true }).first();
    const shows = (selector: string, text: string | RegExp) => page.locator(selector, { hasText: text }).first().waitFor();
    const linked = (part: string) => until(`the address has ${part}`, () => page.url().includes(part));
    const written = (text: string) => until(`${text} is written on the map`, () => page.evaluate<boolean>(`written.has(${JSON.stringify(text)})`));
    const drawn = () => page.locator(".world[data-picture=complete]").waitFor();

    /** Returns the leftmost column of the map's overlay that has a colour, or -1. */
    const leftmost = (colour: string) => page.locator(".world canvas").last().evaluate((canvas: HTMLCanvasElement, rgb) => {
      const pixels = new Uint32Array(canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data.buffer ?? new ArrayBuffer(0));
      const [wanted] = new Uint32Array(Uint8Array.of(rgb >> 16, rgb >> 8, rgb, 255).buffer);
      return pixels.reduce((least, pixel, i) => (pixel === wanted && (least < 0 || i % canvas.width < least) ? i % canvas.width : least), -1);
    }, parseInt(colour.slice(1), 16));

    async function search(query: string, hit: string): Promise<void> {
      await page.locator(".search-button").waitFor();
      await page.keyboard.press("/");
      await page.keyboard.type(query);
      await shows("[role=option][aria-selected=true]", hit);
    }

    before(async () => {
      page = await rig.visitor(t.language);
      await page.setViewportSize({ width: WIDTH, height: HEIGHT });
      await page.addInitScript(`localStorage.setItem("citygen.nickname", "${t.language}"); window.written = new Set();
        const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
        CanvasRenderingContext2D.prototype.clearRect = function (...box) { window.names = []; clearRect.apply(this, box); };
        CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
          const { a, b, e, f } = this.getTransform(), half = this.measureText(text).width / 2;
          window.names?.push({ text, pixels: Array.from({ length: half }, (_, i) => [e + a * (2 * i - half), f + b * (2 * i - half)]) });
          written.add(text);
          fillText.call(this, text, ...rest);
        };`);
    });
    after(() => page.close());

    test("a new city is chosen by name on a sketch, with its buildings counted", async () => {
      await page.goto("/");
      await page.locator(".room-card").waitFor();
      await assertUsable(page, "the lobby");
      await page.locator(".new-city").click();
      await written("Andorra la Vella");
      await page.getByRole("combobox").fill("andora la vela");
      await page.keyboard.press("Enter");
      await shows(".estimate", /\d/);
      assert.equal(await page.locator("[name=name]").inputValue(), "Andorra la Vella");
      await assertUsable(page, "a new city");
      await page.goto("/admin");
      await page.locator("input").waitFor();
      await assertUsable(page, "the operator's page");
    });

    test("a room opens with names on it, and each view has a legend and a link", async () => {
      await page.goto(`${roomLink(room.id)}#view=day`);
      await written("Andorra la Vella");
      const names = await page.evaluate<{ text: string; pixels: Point[] }[]>("names");
      assert.ok(names.length > 3);
      for (const [i, { text, pixels }] of names.entries()) {
        for (const other of names.slice(0, i)) assert.ok(pixels.every((p) => other.pixels.every((q) => distance(p, q) > 10)), `${text} touches ${other.text}`);
      }
      await page.getByText(t.room.hint).waitFor();
      await shows(".credit", t.common.osmCredit);
      await shows(".town", t.town.kinds.sleep);
      await shows(".town", t.town.visitors);
      await assertUsable(page, "the day");
      const legends = { traffic: t.town.moving, transit: t.town.transitAbout, people: t.town.fullest(1).slice(0, -1), illness: t.town.cases(0), uses: t.town.groups.homes };
      for (const [tab, legend] of Object.entries(legends)) {
        await named(t.town.tabs[tab as keyof typeof legends]).click();
        await shows(".town-body", legend);
      }
      await linked("view=uses");
      await named(t.town.open).click();
    });

    test("by keyboard alone, a misspelt name leads to a building, and that to somebody in it", async () => {
      await search("andorra", "Andorra");
      await page.keyboard.press("Escape");
      await search("HALLL img", markup("Hall"));
      await assertUsable(page, "the search");
      await page.keyboard.press("Enter");
      await shows(".inspector h2", markup("Hall"));
      await linked("select=building");
      assert.equal(await page.locator("#bad").count(), 0);

      const homes = await get<{ name: string; kind: string; use: string }[]>(`cities/${room.city_digest}/search?q=carrer+1`);
      const home = homes.find(({ kind, use }) => kind === "address" && use === "apartments");
      assert.ok(home);
      await search(home.name, home.name);
      await page.keyboard.press("Enter");
      await shows(".addresses", home.name);
      await page.reload();
      await shows(".dwellers", t.building.living);
      await assertUsable(page, "a building's card");
      await drawn();
      await page.locator(".inspector").getByRole("button", { name: t.room.inside }).click();
      const homeRooms = t === en ? ["Living room", "Kitchen", "Bedroom"] : ["Гостиная", "Кухня", "Спальня"];
      await until("a room of a home is named on the map", () => page.evaluate<boolean>(`names.some(({ text }) => ${JSON.stringify(homeRooms)}.includes(text))`));
      while (!(await page.locator(".dwellers button:focus").count())) await page.keyboard.press("Tab");
      const [person] = (await page.locator(":focus").innerText()).split(",");
      await page.keyboard.press("Enter");
      await shows(".inspector h2", person);
      await page.keyboard.press("Escape");
      await search(person.toLowerCase(), person);
      await page.keyboard.press("Enter");
      await shows(".inspector h2", person);
    });

    test("a traveller's route is drawn, and a favourite outlasts a reload", async () => {
      await page.goto(`${roomLink(room.id)}#select=anybody`);
      await shows(".goal h3", t.resident.onTheWay);
      await until("the route's blue is on the map", async () => (await leftmost("#1f5fbf")) >= 0);
      const person = await page.locator(".inspector h2").innerText();
      await named(t.favourites.keep).click();
      await assertUsable(page, "a resident's card");
      await page.goto(roomLink(room.id));
      await page.locator(".favourites button", { hasText: person }).click();
      await shows(".inspector h2", person);
    });

    test("a link follows somebody from out of town, whose card says so", async () => {
      const commuter = room.residents; // Their numbers follow the residents'.
      await page.goto(`${roomLink(room.id)}${fragmentOf({ ...DIVIDED_AVENUE, scale: 0.2, floor: 0, follow: commuter })}`);
      await page.reload();
      await shows(".inspector header", t.resident.visitors.commuter);
      await shows(".inspector .venues", t.resident.outside);
      await shows(".inspector [aria-pressed=true]", t.resident.following);
    });

    test("the viewer lists a finding whole, and its pins, rows and roads open cards", async () => {
      const objects = await get<LocatedObject[]>(`cities/${room.city_digest}/findings/levels_guessed`);
      const last = objects.findLast(({ layer }) => layer);
      assert.ok(last);
      await page.goto(`${cityLink(room.city_digest)}#finding=levels_guessed`);
      const panel = await page.locator(".panel.viewer").boundingBox();
      await until("no pin is under the panel", async () => panel && (await leftmost(PALETTE.highlight)) > panel.x + panel.width);
      await page.goto("/"); // Or the open page might write its own camera over the new address.
      await page.goto(`${cityLink(room.city_digest)}${fragmentOf({ ...last, scale: 0.3, floor: 0 })}&finding=levels_guessed`);
      await shows(".viewer-finding", t.viewer.range(1, 50, objects.length));
      await drawn();
      await page.mouse.click(WIDTH / 2, HEIGHT / 2 - 13);
      await shows(".viewer-card", last.osm);
      await shows(".guesses", "levels_guessed");
      const { overrides } = JSON.parse(`{${await page.locator("[name=override]").inputValue()}}`) as { overrides: Record<string, object> };
      assert.ok("building:levels" in overrides[last.osm]);
      await assertUsable(page, "the viewer");

      await named(t.viewer.later).click();
      await page.locator(".viewer-finding li button").first().click();
      await shows(".viewer-card", objects.filter(({ layer }) => layer)[50].osm);

      await page.evaluate((fragment) => (location.hash = fragment), fragmentOf({ ...DIVIDED_AVENUE, scale: 0.1, floor: 0 }));
      await page.locator(".inspector").waitFor({ state: "hidden" });
      await drawn();
      await page.mouse.click(WIDTH / 2, HEIGHT / 2);
      await linked("select=way");
      await page.reload();
      await shows("[name=override]", "maxspeed");
    });
  });
}
