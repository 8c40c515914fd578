import { type CityJob, JobState } from "../../gen/jobs_pb";
import { api, Refusal } from "../../net/api";
import { poll } from "../../net/pace";
import { h, name, patch } from "../dom";
import { explain, lookUp } from "../explain";
import { roomLink } from "../links";
import { browserMemory } from "../memory";
import { iconButton } from "../widgets";
import { t } from "../words";

const REFRESH_MS = 700;

const ended = (job?: CityJob) => job?.state === JobState.DONE || job?.state === JobState.FAILED;
const remembered = () => browserMemory.get("jobs").split(" ").filter(Boolean);

export function jobText(job: CityJob): string {
  if (job.errorCode) return explain(t, new Refusal(job.errorCode, job.errorMessage));
  if (job.state === JobState.QUEUED) return t.job.queued(job.queuePosition);
  if (job.state === JobState.DOWNLOADING) return t.job.downloading;
  if (job.state === JobState.EXPORTING) return t.job.exporting;
  return job.state === JobState.DONE ? t.job.done : (lookUp(t.job.stages, job.stage) ?? t.job.building);
}

/** The cities that this browser has asked for. It remembers their jobs, so a reload only asks how they are getting on. */
export class Orders {
  readonly element = h("ul", { class: "orders" });
  private readonly jobs = new Map<string, CityJob | undefined>(remembered().map((id) => [id, undefined]));

  constructor(private readonly finished: () => void) {
    poll(REFRESH_MS, async () => {
      await Promise.all([...this.jobs].filter(([, job]) => !ended(job)).map(([id]) => this.refresh(id)));
    });
  }

  add(job: CityJob): void {
    browserMemory.set("jobs", [...new Set([...remembered(), job.id])].join(" "));
    this.jobs.set(job.id, job);
    this.show();
    scrollTo(0, 0);
  }

  private forget(id: string): void {
    browserMemory.set("jobs", remembered().filter((other) => other !== id).join(" "));
    this.jobs.delete(id);
    this.show();
  }

  private async refresh(id: string): Promise<void> {
    try {
      const job = await api.job(id);
      this.jobs.set(id, job);
      this.show();
      if (ended(job)) this.finished();
    } catch (error) { // Any other trouble may pass, and the lobby reports it.
      if (error instanceof Refusal && error.code === "no_such_job") this.forget(id);
    }
  }

  private show(): void {
    patch(this.element, [...this.jobs.values()].map((job) => job && h("li", { class: "card order" },
      h("h3", {}, name(job.request?.name || t.lobby.newCity)),
      h("p", { class: job.errorCode ? "problem" : "muted", role: "status" }, jobText(job)),
      !ended(job) && h("progress", { value: job.progress, "aria-label": t.job.building }),
      job.roomId && h("a", { class: "button primary", href: roomLink(job.roomId), onclick: () => setTimeout(() => this.forget(job.id)) }, t.lobby.join),
      ended(job) && iconButton("close", t.job.dismiss, () => this.forget(job.id)))));
  }
}
