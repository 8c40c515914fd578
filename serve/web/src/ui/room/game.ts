import { grown } from "../../city/geometry";
import type { RoomInfo, Welcome } from "../../gen/wire_pb";
import type { Pack } from "../../net/api";
import { type Connection, type Incoming, type Outgoing, refusalOf } from "../../net/connection";
import { throttled } from "../../net/pace";
import { SCALES, type View, type World } from "../../world/world";
import { CameraRail, INDOOR_SCALE } from "../camera-rail";
import { button, h } from "../dom";
import { explain } from "../explain";
import { icon } from "../icons";
import { languageSwitch, toast } from "../widgets";
import { t } from "../words";
import { ClockPanel } from "./clock-panel";
import type { Context, Spot } from "./context";
import { Feed } from "./feed";
import { Inspector } from "./inspector";
import { Plate, shareButton } from "./plate";
import { VotePanel } from "./vote-panel";

const SUBSCRIBE_MS = 150;
/** People are asked for a little beyond the screen's edge, so that they are there when the camera is. */
const MARGIN_PIXELS = 60;
const MARGIN_MAX_M = 24;

/** Joins the world, the panels and the connection. */
export class Game implements Context {
  private readonly plate = new Plate(this);
  private readonly clock = new ClockPanel(this);
  private readonly vote = new VotePanel(this);
  private readonly feed = new Feed(this);
  private readonly inspector = new Inspector(this, (body) => this.connection.send(body));
  private readonly crowded = h("p", { class: "hint", hidden: true }, t.room.partial);
  private readonly subscribe = throttled(SUBSCRIBE_MS, ({ rect, scale, lod, floor, follow }: View) => {
    const [minX, minY, maxX, maxY] = grown(rect, Math.min(MARGIN_PIXELS * scale, MARGIN_MAX_M)).map((metres) => Math.round(metres * 100));
    this.connection.send({ case: "subscribe", value: { rect: { minX, minY, maxX, maxY }, lod, floor, follow } });
  });

  constructor(stage: HTMLElement, readonly world: World, private readonly connection: Connection, public info: RoomInfo, private readonly packs: Pack[]) {
    const rail = new CameraRail(world, (resident) => resident < info.residents && this.inspector.meet(resident, world.view.scale));
    const hint = h("p", { class: "hint" }, t.room.hint);
    const meet = () => this.inspector.meet(Math.floor(Math.random() * info.residents), INDOOR_SCALE);
    stage.append(h("div", { class: "hud" },
      h("div", { class: "hud-left" }, this.plate.element, this.feed.element),
      h("div", { class: "hud-top" }, this.clock.element, this.vote.element),
      h("div", { class: "hud-bottom" }, hint, this.crowded, h("div", { class: "actions" }, button({ class: "primary", onclick: meet }, icon("person"), t.room.meet))),
      h("div", { class: "panel corner" }, shareButton(world), languageSwitch()),
      this.inspector.element, rail.element));
    document.title = `${info.cityName} · citygen`;
    world.setLanguage(t.language);
    world.on.error = () => toast(t.errors.no_file);
    world.on.pick = (subject) => this.inspector.pick(subject);
    world.on.view = (view) => {
      hint.hidden ||= view.scale < SCALES.street;
      rail.show(view);
      this.inspector.setFollowed(view.follow);
      this.subscribe(view);
    };
  }

  get nickname(): string {
    return this.connection.seat.nickname;
  }

  /** The room's packs may add to what the city was built with, and the last has the last word. */
  label(registry: string, id: string): string {
    const labels = this.info.packs.map((pack) => this.packs.find((offered) => offered.id === pack)?.labels?.[registry]?.[id]);
    return labels.findLast(Boolean) ?? this.world.city.label(t.language, registry, id);
  }

  send(body: Outgoing): void {
    if (!this.connection.send(body)) toast(t.errors.unreachable);
  }

  goTo({ x, y, floor, buildingId }: Spot): void {
    this.world.flyTo({ x: x / 100, y: y / 100, scale: buildingId ? INDOOR_SCALE : SCALES.street / 2 });
    this.world.setFloor(buildingId ? floor : 0);
  }

  cutOff(): void {
    this.world.setSpeed(0);
    this.vote.show(undefined);
  }

  receive(body: Incoming): void {
    switch (body.case) {
      case "welcome": return this.welcome(body.value);
      case "snapshot": return this.world.applySnapshot(body.value);
      case "delta":
        this.crowded.hidden = !body.value.partial;
        return this.world.applyDelta(body.value);
      case "clock": return this.clock.set(body.value);
      case "players": return this.plate.show(body.value.nicknames);
      case "voteState": return this.vote.show(body.value);
      case "event": return this.feed.add(body.value);
      case "inspection": return this.inspector.receive(body.value);
      case "intervened": return this.inspector.answer(body.value);
      case "error": return toast(explain(t, refusalOf(body.value)));
    }
  }

  private welcome({ roomInfo, timeMs, clock, players, voteState, events }: Welcome): void {
    this.info = roomInfo ?? this.info;
    this.world.setTime(Number(timeMs));
    if (clock) this.clock.set(clock);
    this.plate.show(players?.nicknames ?? []);
    this.vote.show(voteState);
    this.feed.reset(events);
    this.subscribe(this.world.view);
  }
}
