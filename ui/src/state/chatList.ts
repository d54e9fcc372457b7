/** The chats in the sidebar. */
import { ref, shallowRef, watch } from "vue";
import type { ChatSummary } from "@/bridge/protocol";
import { t } from "@/i18n";
import { draftsSaved } from "./draft";
import { announce, attempt } from "./toasts";

export const query = ref("");
export const summaries = shallowRef<ChatSummary[]>([]);

let latestRequest = 0;

export async function refreshChats(): Promise<void> {
  const request = ++latestRequest;
  const found = await attempt("list_chats", { query: query.value });
  if (found && request === latestRequest) summaries.value = found;
}

watch(query, refreshChats);

export async function openChat(id: string): Promise<void> {
  await draftsSaved();
  await attempt("show_chat", { chat_id: id });
}

/** Gives the new chat's id. */
export async function newChat(): Promise<string | undefined> {
  query.value = "";
  await draftsSaved();
  return attempt("new_chat", {});
}

export async function chooseWorkspace(): Promise<void> {
  await draftsSaved();
  await attempt("choose_workspace", {});
}

export function renameChat(id: string, title: string): void {
  void attempt("rename_chat", { chat_id: id, title });
}

export function deleteChat(id: string): void {
  void attempt("delete_chat", { chat_id: id });
}

export async function exportChat(id: string, kind: "md" | "json"): Promise<void> {
  const path = await attempt("export_chat", { chat_id: id, kind });
  if (path) announce(t.value.chats.savedTo(path));
}
