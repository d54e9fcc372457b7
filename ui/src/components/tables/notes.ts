/** A result's notes are written for the model, and stored, in English. A Chinese page looks them up in a phrasebook. */
import { language } from "@/state/setup";
import { PHRASEBOOK } from "./phrasebook";

const HOLE = /\{(\w+)\}/g;

/** By a hole's name, without its digits. Any other hole is the user's own text, which stays as it is. */
const FILLERS: Record<string, (text: string) => string | undefined> = {
  phrase: inChinese,
  list: (text) => text.replace(/ and ([\d,]+) more$/, " 及另外 $1 项"),
  lines: (text) =>
    text
      .replace(/(^|”; )row (\d+) “/g, "$1第 $2 行“")
      .replace(/”; /g, "”；")
      .replace(/”\.$/, "”。"),
  phrases: (text) =>
    text
      .split(/, | and (?=comments)/)
      .map((one) => inChinese(one) ?? one)
      .join("、"),
  readings: (text) => text.replaceAll(" or ", " 或 "),
};

let entries: { pattern: RegExp; chinese: string }[] | undefined;

function patternOf(english: string): RegExp {
  const literal = english.replace(/[.*+?^$()|[\]\\]/g, "\\$&").replaceAll("\\(s\\)", "s?");
  const holes = literal.replace(HOLE, (_, name: string) => `(?<${name}>${/^n\d?$/.test(name) ? "[\\d,]+" : ".*?"})`);
  return new RegExp(`^${holes}$`, "s");
}

function inChinese(note: string): string | undefined {
  entries ??= Object.entries(PHRASEBOOK).map(([english, chinese]) => ({ pattern: patternOf(english), chinese }));
  for (const { pattern, chinese } of entries) {
    const found = pattern.exec(note);
    if (!found) continue;
    const filled = new Map(Object.entries(found.groups ?? {}).map(([name, text]) => [name, fill(name, text)]));
    if (![...filled.values()].includes(undefined)) return chinese.replace(HOLE, (_, name) => filled.get(name) ?? "");
  }
}

function fill(name: string, text: string): string | undefined {
  const filler = FILLERS[name.replace(/\d$/, "")];
  return filler ? filler(text) : text;
}

/** One that the phrasebook lacks is shown as it was written. */
export function sayNote(note: string): string {
  return (language.value === "zh" && inChinese(note)) || note;
}
