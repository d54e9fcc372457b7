/** One chat as the page shows it: a snapshot, brought up to date by events. */
import { shallowReactive } from "vue";
import type {
  ApprovalRequired,
  ChatEvent,
  ChatOpened,
  Html,
  PasswordRequired,
  Progress,
  Status,
  Transcript,
} from "@/bridge/protocol";

const MOST_ITEMS = 120;

export type Entry = Transcript["entries"][number];

export interface Item {
  entry: Entry;
  reasoning: string;
  blocks: readonly string[];
  tail: string;
  /** Text that has arrived since the last HTML. */
  pending: string;
}

export interface Turn {
  /** When the last event came, so that a long silence can be shown. */
  heardAt: number;
  isStopping: boolean;
  waitingOn?: ApprovalRequired | PasswordRequired | Progress | Status;
}

export class Conversation {
  readonly id: string;
  readonly workspace: string;
  readonly isAssistant: boolean;
  readonly items = shallowReactive<Item[]>([]);
  readonly state = shallowReactive<{ hasEarlier: boolean; role: string; turn?: Turn }>({ hasEarlier: false, role: "" });
  private readonly byId = new Map<string, Item>();

  constructor(opened: ChatOpened) {
    this.id = opened.id;
    this.workspace = opened.workspace;
    this.isAssistant = opened.is_assistant;
    this.state.role = opened.role;
    this.prepend(opened.transcript);
    opened.live.forEach((event) => this.apply(event));
  }

  has(entryId: string): boolean {
    return this.byId.has(entryId);
  }

  /** The items of the chat itself, or of one role's run. A run whose start is not loaded yet stands in the chat. */
  under(parent = ""): Item[] {
    return this.items.filter(
      ({ entry }) => ("parent" in entry && this.has(entry.parent) ? entry.parent : "") === parent,
    );
  }

  prepend(transcript: Transcript): void {
    const fresh = transcript.entries.filter((entry) => !this.byId.has(entry.id));
    this.items.unshift(...fresh.map((entry) => this.track(entry)));
    transcript.html.forEach((html) => this.render(html));
    this.state.hasEarlier = transcript.has_earlier;
  }

  apply(event: ChatEvent["event"]): void {
    this.followTurn(event);
    if (event.type === "started") this.dropEarliest();
    if (event.type === "entry") this.put(event.entry);
    if (event.type === "html") this.render(event);
    if (event.type === "removed") this.remove(event.entry_ids);
    const item = event.type === "token" && this.byId.get(event.entry_id);
    if (item) {
      item.pending += event.text;
      item.reasoning += event.reasoning;
    }
  }

  private followTurn(event: ChatEvent["event"]): void {
    if (event.type === "started") this.state.turn = shallowReactive({ heardAt: 0, isStopping: false });
    if (event.type === "done" || event.type === "error") this.state.turn = undefined;
    if (!this.state.turn) return;
    const isQuestion = event.type === "approval_required" || event.type === "password_required";
    const isWait = isQuestion || event.type === "progress" || event.type === "status";
    this.state.turn.waitingOn = isWait ? event : undefined;
    this.state.turn.heardAt = Date.now();
  }

  /** A long chat would otherwise grow for as long as the window is open. They can be loaded again. */
  private dropEarliest(): void {
    if (this.items.length <= MOST_ITEMS) return;
    this.remove(this.items.slice(0, -MOST_ITEMS / 2).map((item) => item.entry.id));
    this.state.hasEarlier = true;
  }

  private put(entry: Entry): void {
    const item = this.byId.get(entry.id);
    if (item) Object.assign(item, { entry, reasoning: reasoningOf(entry) });
    else this.items.push(this.track(entry));
  }

  private track(entry: Entry): Item {
    const item = shallowReactive({ entry, reasoning: reasoningOf(entry), blocks: [], tail: "", pending: "" });
    this.byId.set(entry.id, item);
    return item;
  }

  private render({ entry_id, kept, blocks, tail }: Html): void {
    const item = this.byId.get(entry_id);
    if (!item) return;
    if (blocks.length || kept !== item.blocks.length) item.blocks = [...item.blocks.slice(0, kept), ...blocks];
    item.tail = tail;
    item.pending = "";
  }

  private remove(ids: string[]): void {
    ids.forEach((id) => this.byId.delete(id));
    this.items.splice(0, Infinity, ...this.items.filter((item) => this.byId.has(item.entry.id)));
  }
}

function reasoningOf(entry: Entry): string {
  return entry.kind === "reply" ? entry.reasoning : "";
}
