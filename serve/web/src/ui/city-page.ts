// The frame round the builders' view of a city with no room.
import { api, manifestUrl } from "../net/api";
import { openViewer } from "../world/viewer";
import { CameraRail } from "./camera-rail";
import { h } from "./dom";
import { curtain, languageSwitch } from "./widgets";
import { t } from "./words";

export async function openCityPage(digest: string): Promise<void> {
  const stage = document.body.appendChild(h("main", { class: "stage" }));
  try {
    const { world } = await openViewer(stage, manifestUrl(digest), t.language);
    const [rail, panel] = [new CameraRail(world), world.on.view];
    world.on.view = (view) => {
      panel?.(view);
      rail.show(view);
    };
    stage.append(h("div", { class: "hud" }, h("div", { class: "panel corner" }, languageSwitch()), rail.element));
    document.title = `${world.city.manifest.name} · citygen`;
  } catch {
    const gone = await api.cities().then((cities) => !cities.some((city) => city.digest === digest), () => false);
    stage.append(curtain(gone ? t.errors.no_such_city : t.errors.no_picture));
  }
}
