import { readdirSync, readFileSync } from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { sayNote } from "@/components/tables/notes";
import { PHRASEBOOK } from "@/components/tables/phrasebook";
import { setup } from "@/state/setup";

beforeEach(() => void (setup.value = { settings: { language: "zh" } }));

test.each([
  [
    "Totals left out (2 rows): row 5 “Total | 9”; row 9 “row 1”.",
    "合计行未计入（2 行）：第 5 行“Total | 9”；第 9 行“row 1”。",
  ],
  ["Calculated 1 formula.", "已计算 1 个公式。"],
  [
    "a.csv, b.csv and 2 more: Column “date”: codes or ids, kept as text.",
    "a.csv, b.csv 及另外 2 项：“date”列：是编号或代码，按文本处理。",
  ],
  [
    "Column “$& {a}”: not a number in 1 cell (“number”), kept as found.",
    "“$& {a}”列：1 个单元格不是数字（“number”），已保留原样。",
  ],
])("a note is said in Chinese, with the user's own text as it was: %s", (note, chinese) => {
  expect(sayNote(note)).toBe(chinese);
});

test("a note stays as it is in English, or where the phrasebook lacks any of it", () => {
  expect(sayNote("Column “a”: something new.")).toBe("Column “a”: something new.");
  setup.value = { settings: { language: "en" } };
  expect(sayNote("Calculated 1 formula.")).toBe("Calculated 1 formula.");
});

test("Python still writes each of the phrasebook's entries", () => {
  const paths = readdirSync("../bridge", { recursive: true }).filter((path) => /^(tables|charts).*\.py$/.test(path));
  const files = paths.map((path) => readFileSync(`../bridge/${path}`, "utf8"));
  const source = files.join("").replace(/"\n\s*f?"/g, "");
  const pieces = Object.keys(PHRASEBOOK).flatMap((english) => english.split(/\{\w+\}|\(s\)|[“”]|(?<=^This is) /));
  const words = pieces.map((piece) => piece.replace(/^\W+|\W+$/g, ""));
  expect(words.filter((some) => !source.includes(some))).toEqual([]);
});
