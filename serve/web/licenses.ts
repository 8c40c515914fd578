// Gathers the terms of the packages in the bundle, which minifying strips.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** For packages that refer to that licence, and ship no copy of it. */
const APACHE = "node_modules/typescript/LICENSE.txt";

const read = (path: string) => readFileSync(path, "utf8").replaceAll("\r", "");
const packageOf = (source: string) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(source)?.[0];

/** The package's licence file, or else the notices at the top of its sources. */
function termsOf(folder: string, sources: string[]): string[] {
  if (existsSync(join(folder, "LICENSE"))) return [read(join(folder, "LICENSE"))];
  const notices = [...new Set(sources.flatMap((source) => /^\/\/ Copyright.*\n(?:\/\/.*\n)*/.exec(read(source))?.[0].replace(/^\/\/ ?/gm, "") ?? []))];
  if (!notices.length) throw new Error(`${folder} states no terms.`);
  return notices.some((notice) => notice.includes("Apache License")) ? [...notices, read(APACHE)] : notices;
}

/** Takes the paths of the bundle's sources. */
export function licensesOf(sources: string[]): string {
  return [...new Set(sources.flatMap((source) => packageOf(source) ?? []))].sort().map((folder) => {
    const { name, version, license } = JSON.parse(read(join(folder, "package.json"))) as Record<string, string>;
    return [`---- ${name} ${version}: ${license}\n`, ...termsOf(folder, sources.filter((source) => packageOf(source) === folder).sort())].join("\n");
  }).join("\n");
}
