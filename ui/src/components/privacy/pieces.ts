const TOKEN = String.raw`\[[A-Z]+#\d+[a-z]?\]`;
const IS_TOKEN = new RegExp(`^${TOKEN}$`);

export interface Piece {
  text: string;
  isMasked: boolean;
}

/** A text with its tokens apart. Python will mask at least the marked words that are shown here as masked. */
export function pieces(text: string, marked: string[]): Piece[] {
  const words = marked.toSorted((one, other) => other.length - one.length).map(asWholeWord);
  return text.split(new RegExp(`(${[TOKEN, ...words].join("|")})`, "i")).map((part, place) => {
    const isMasked = place % 2 === 1;
    return { text: isMasked && !IS_TOKEN.test(part) ? "[TEXT]" : part, isMasked };
  });
}

function asWholeWord(word: string): string {
  const before = /^[ -~]/.test(word) ? "(?<![a-z])" : "";
  const after = /[ -~]$/.test(word) ? "(?![a-z])" : "";
  return before + word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&") + after;
}
