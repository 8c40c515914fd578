import { icon, type IconName } from "../icons";

/** By an incident's kind, which a pack's new incident shares with one of the core's. */
const LOOKS: Partial<Record<string, { icon: IconName; colour: string }>> = {
  fire: { icon: "flame", colour: "#d0381c" },
  outbreak: { icon: "cross", colour: "#4d7a45" },
  accident: { icon: "warning", colour: "#b9770e" },
  closure: { icon: "barrier", colour: "#3f6f94" },
  gathering: { icon: "flag", colour: "#85558c" },
};

export const incidentColour = (kind: string) => LOOKS[kind]?.colour;
export const incidentIcon = (kind: string) => icon(LOOKS[kind]?.icon ?? "spark", incidentColour(kind));
