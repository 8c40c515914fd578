import type { Clock } from "../../gen/wire_pb";
import { clockText, dayNumber, hourOf, weekdayText } from "../calendar";
import { button, h, patch } from "../dom";
import { icon } from "../icons";
import { t } from "../words";
import type { Context } from "./context";

const REFRESH_MS = 200;
const [SUNRISE, SUNSET] = [6, 20];

/** The calendar, and the speeds to propose. */
export class ClockPanel {
  private readonly calendar = h("div", { class: "calendar" });
  private readonly speeds = h("div", { class: "segments", role: "group", "aria-label": t.room.speed });
  private readonly remark = h("p", { class: "remark", role: "status" });
  readonly element = h("section", { class: "panel clock" }, this.calendar, this.speeds, this.remark);

  constructor(private readonly room: Context) {
    setInterval(() => this.showTime(), REFRESH_MS);
  }

  set({ timeMs, speed, speedAchieved, held }: Clock): void {
    const { room } = this;
    room.world.setSpeed(held ? 0 : speedAchieved, Number(timeMs));
    patch(this.speeds, room.info.speeds.map((each) => button({
      "aria-pressed": String(each === speed), "aria-label": !each && t.room.pause, title: t.vote.speed(each),
      onclick: () => each !== speed && room.send({ case: "propose", value: { question: { case: "speed", value: each } } }),
    }, each ? `×${each}` : icon("pause"))));
    patch(this.remark, held ? t.room.held : !speed ? t.room.paused : speedAchieved < speed && t.room.achieved(Number(speedAchieved.toPrecision(2))));
    this.showTime();
  }

  private showTime(): void {
    const { time } = this.room.world;
    patch(this.calendar,
      icon(hourOf(time) >= SUNRISE && hourOf(time) < SUNSET ? "sun" : "moon"),
      h("time", {}, clockText(time)),
      h("div", {}, h("strong", {}, weekdayText(t, time)), h("small", {}, t.day(dayNumber(time)))));
  }
}
