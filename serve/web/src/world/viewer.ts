// A city with no room, for builders who are checking their work.
import type { Finding } from "../city/piece";
import { Lod } from "../gen/view_pb";
import "./viewer.css";
import { type Building, type Overlays, World } from "./world";

const ENGLISH = {
  back: "Back", hour: "Time of day", floor: "Floor", navmesh: "Navmesh", report: "Report", none: "Nothing marked",
  hint: "Click a building to see what it is. Zoom in to lift the roofs.", floors: "Floors", homes: "Homes", beds: "Beds", jobs: "Jobs",
};
const RUSSIAN: typeof ENGLISH = {
  back: "Назад", hour: "Время суток", floor: "Этаж", navmesh: "Навигационная сетка", report: "Отчёт", none: "Ничего не отмечать",
  hint: "Щёлкните по зданию, чтобы узнать о нём. Приблизьте карту, чтобы снять крыши.", floors: "Этажей", homes: "Квартир", beds: "Спальных мест", jobs: "Рабочих мест",
};
const HOUR_MS = 3_600_000;
const PINS_MAX = 2000;
const OBJECTS_LISTED = 40;

function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: Partial<HTMLElementTagNameMap[Tag]>, ...children: (Node | string)[]) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

const osmLink = (object: string) => element("a", { href: `https://www.openstreetmap.org/${encodeURI(object)}`, target: "_blank", rel: "noopener" }, object);

/** Shows a city in host, with a panel of overlays. The result takes it away again. */
export async function openViewer(host: HTMLElement, manifestUrl: string, language: string): Promise<{ world: World; close(): void }> {
  const words = language.startsWith("ru") ? RUSSIAN : ENGLISH;
  const world = await World.create(host, manifestUrl);
  const overlays: Overlays = {};
  world.setLanguage(language);

  const hour = element("input", { type: "range", name: "hour", min: "0", max: "24", step: "0.1", value: String(world.time / HOUR_MS) });
  hour.oninput = () => world.setTime(hour.valueAsNumber * HOUR_MS);
  const floor = element("input", { type: "number", name: "floor", min: "0", value: "0" });
  floor.oninput = () => world.setFloor(floor.valueAsNumber);
  world.on.view = (view) => {
    if (document.activeElement !== floor) floor.value = String(view.floor);
    floor.disabled = view.lod !== Lod.FLOOR;
  };
  const navmesh = element("input", { type: "checkbox", name: "navmesh" });
  navmesh.onchange = () => world.setOverlays(Object.assign(overlays, { navmesh: navmesh.checked }));

  const report = element("select", { name: "report" }, element("option", { value: "" }, words.none));
  const explanation = element("p", { className: "viewer-finding" });
  const card = element("p", {}, words.hint);
  world.on.error = (error) => card.replaceChildren(String(error));
  world.on.pick = (subject) => {
    world.select({ building: subject?.building?.id });
    card.replaceChildren(...(subject?.building ? describe(subject.building) : [words.hint]));
  };

  function describe(building: Building): (Node | string)[] {
    const use = world.city.label(language, "uses", building.use);
    const counts = [[words.floors, building.levels], [words.homes, building.homes], [words.beds, building.beds], [words.jobs, building.jobs]];
    return [
      element("strong", {}, building.name ? `${building.name} · ${use}` : use),
      osmLink(building.osm),
      ...counts.filter(([, count]) => count).map(([name, count]) => element("span", {}, `${name}: ${count}`)),
    ];
  }

  async function mark(finding: Finding | undefined): Promise<void> {
    world.setOverlays(Object.assign(overlays, { finding: finding?.code }));
    explanation.replaceChildren(...(finding ? [element("span", {}, finding.meaning), ...finding.objects.slice(0, OBJECTS_LISTED).map(osmLink)] : []));
    const centres = finding ? await world.city.ask("locate", finding.objects) : [];
    if (overlays.finding === finding?.code) world.setMarkers(centres.slice(0, PINS_MAX).map(([x, y]) => ({ x, y, colour: "#e0184c" })));
  }

  world.city.ask("findings").then((findings) => {
    report.append(...findings.map(({ code, count }) => element("option", { value: code }, `${code} (${count})`)));
    report.onchange = () => void mark(findings.find(({ code }) => code === report.value)).catch(world.on.error);
  }, world.on.error);

  const panel = element("aside", { className: "viewer" },
    element("a", { href: "/" }, `← ${words.back}`),
    element("h1", {}, world.city.manifest.name),
    ...([[words.hour, hour], [words.floor, floor], [words.navmesh, navmesh], [words.report, report]] as const).map((parts) => element("label", {}, ...parts)),
    explanation,
    card,
  );
  host.append(panel);
  return {
    world,
    close() {
      panel.remove();
      world.destroy();
    },
  };
}
