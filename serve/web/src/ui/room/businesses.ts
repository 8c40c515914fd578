import type { Venue } from "../../gen/view_pb";

/** The units of one business in a building, such as all the rooms of a hotel. */
export interface Business {
  /** Its lowest unit. */
  venue: Venue;
  topFloor: number;
}

/** Gathers the units that are not homes by their name and use, from the ground up. */
export function businessesOf(units: { venue?: Venue }[]): Business[] {
  const businesses = new Map<string, Business>();
  for (const venue of units.flatMap((unit) => (unit.venue && !unit.venue.home ? [unit.venue] : [])).sort((a, b) => a.floor - b.floor)) {
    const key = `${venue.use}/${venue.name}`;
    businesses.set(key, { venue: businesses.get(key)?.venue ?? venue, topFloor: venue.floor });
  }
  return [...businesses.values()];
}
