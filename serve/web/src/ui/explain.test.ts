import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { create } from "@bufbuild/protobuf";
import { ErrorCode, ErrorSchema } from "../gen/wire_pb";
import { Refusal } from "../net/api";
import { refusalOf } from "../net/connection";
import { clockText, dayNumber, weekdayText } from "./calendar";
import { explain } from "./explain";
import { en } from "./words/en";
import { ru } from "./words/ru";

const manual = readFileSync("../../docs/http.md", "utf8");
const codesIn = (text: string, cell: RegExp) => [...text.matchAll(cell)].flatMap((row) => row[1].match(/[a-z_]+/g) ?? []);
const documented = [...codesIn(manual, /^\| \d[^|]*\|([^|]*)\|/gm), ...codesIn(manual.split("of a failed job")[1].split("##")[0], /^\|( `[^|]*)\|/gm)];

test("every code of the socket and of the HTTP reference has a sentence in each language", () => {
  assert.ok(documented.includes("saves_full") && documented.includes("no_buildings"));
  const refusals = [...Object.values(ErrorCode).flatMap((code) => (typeof code === "string" ? [] : [refusalOf(create(ErrorSchema, { code }))])), ...documented.map((code) => new Refusal(code))];
  for (const refusal of refusals) {
    for (const t of [en, ru]) assert.notEqual(explain(t, refusal), t.errors.unexpected, refusal.code);
    assert.match(explain(en, refusal), /^[A-Z].*\.$/);
    assert.match(explain(ru, refusal), /^[А-Я].*\.$/);
  }
});

test("an unknown code falls back on the server's sentence", () => {
  assert.equal(explain(ru, new Refusal("constructor", "Something new.")), "Something new.");
  assert.equal(explain(ru, refusalOf(create(ErrorSchema, { code: 999 as never, message: "Newer." }))), "Newer.");
  assert.equal(explain(en, new TypeError("x is undefined")), en.errors.unexpected);
});

test("a refusal says how long to wait", () => {
  assert.equal(explain(en, new Refusal("vote_cooldown", "", 300)), "A vote has only just ended. Try again in 1 second.");
  assert.match(explain(ru, new Refusal("too_often", "", 21_000)), /через 21 секунду\.$/);
  assert.match(explain(ru, new Refusal("too_often", "", 360_000)), /через 6 минут\.$/);
});

test("the calendar starts on Monday and wraps each week", () => {
  const time = (8 * 24 + 7.5) * 3_600_000 + 59_999;
  assert.deepEqual([clockText(time), weekdayText(en, time), dayNumber(time)], ["07:30", "Tuesday", 9]);
});
