import { browserMemory } from "../memory";
import { en } from "./en";
import { ru } from "./ru";

export const LANGUAGES = [en, ru];

const preferred = [browserMemory.get("language"), ...navigator.languages].map((tag) => tag.split("-")[0]);

/** The words of the page's language. Choosing another reloads the page. */
export const t = preferred.flatMap((tag) => LANGUAGES.filter(({ language }) => language === tag)).at(0) ?? en;
