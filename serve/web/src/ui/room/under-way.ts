import type { Incident, StartIncident } from "../../gen/wire_pb";
import type { Marker } from "../../world/world";
import { clockText } from "../calendar";
import { button, h, patch } from "../dom";
import { t } from "../words";
import type { Context } from "./context";
import { incidentColour, incidentIcon } from "./incident-looks";

/** Lists the incidents that are going on, and pins them on the map, with any that is being voted on. */
export class UnderWay {
  readonly element = h("div", { class: "panel under-way", role: "group", "aria-label": t.incident.underWay, hidden: true });
  private pins: Marker[] = [];
  private proposed: Marker[] = [];

  constructor(private readonly room: Context) {}

  show(incidents: Incident[]): void {
    const { room } = this;
    this.element.hidden = !incidents.length;
    patch(this.element, incidents.map(({ id, kind, place, endMs }) => place && button({ class: "line", title: t.room.goThere, onclick: () => room.goTo(place, true) },
      incidentIcon(kind), h("span", {}, room.label("incidents", id)), h("small", {}, t.incident.until(clockText(Number(endMs)))))));
    this.pins = incidents.flatMap(({ id, kind, place }) => (place ? [{ x: place.x / 100, y: place.y / 100, colour: incidentColour(kind), text: room.label("incidents", id) }] : []));
    this.pin();
  }

  propose(incident: StartIncident | undefined): void {
    this.proposed = incident ? [{ x: incident.x / 100, y: incident.y / 100, text: `${this.room.label("incidents", incident.id)}?` }] : [];
    this.pin();
  }

  private pin(): void {
    this.room.world.setMarkers([...this.pins, ...this.proposed]);
  }
}
