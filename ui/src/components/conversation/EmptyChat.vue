<script setup lang="ts">
import { computed, onUnmounted, shallowRef } from "vue";
import { call } from "@/bridge/python";
import DownloadCard from "@/components/model/DownloadCard.vue";
import { t } from "@/i18n";
import { baseName } from "@/i18n/format";
import { chat, inChat } from "@/state/chat";
import { chooseWorkspace } from "@/state/chatList";
import { draft } from "@/state/draft";
import { needsDownload } from "@/state/setup";
import { suggestionsFor } from "./suggestions";

defineProps<{ workspace: string }>();
const emit = defineEmits<{ suggested: [] }>();
const files = shallowRef<string[]>();
const suggestions = computed(() => (files.value ? suggestionsFor(files.value) : []));

async function lookAtFiles(): Promise<void> {
  const found = await call("find_files", { ...inChat(), query: "" });
  files.value = "value" in found ? found.value : [];
}

void lookAtFiles();
// The user may have gone to put files in the folder.
addEventListener("focus", lookAtFiles);
onUnmounted(() => removeEventListener("focus", lookAtFiles));

function use(text: string): void {
  const isReplaceable = !draft.text.trim() || suggestions.value.some((one) => one.text === draft.text);
  draft.text = isReplaceable ? text : `${draft.text}\n${text}`;
  emit("suggested");
}
</script>

<template>
  <div class="empty">
    <div class="column">
      <h1>{{ t.conversation.greeting }}</h1>
      <p>
        {{ t.conversation.worksIn(baseName(workspace)) }} {{ chat?.isAssistant ? t.assistant.greeting : "" }}
        <button class="other-folder" @click="chooseWorkspace">{{ t.conversation.otherFolder }}</button>
      </p>
      <DownloadCard v-if="needsDownload" />
      <div v-else class="suggestions">
        <button v-for="{ icon, text } in suggestions" :key="text" class="quiet" @click="use(text)">
          <component :is="icon" /><span class="clip">{{ text }}</span>
        </button>
      </div>
    </div>
  </div>
</template>

<style scoped>
.empty {
  display: flex;
  flex: 1;
  min-height: 0;
  overflow-y: auto;
}

.column {
  max-width: 580px;
  margin-block: auto;
  padding-block: 24px;
}

h1 {
  font-size: 22px;
}

p {
  margin: 6px 0 20px;
  color: var(--muted);
  overflow-wrap: anywhere;
}

.other-folder {
  color: var(--accent);
}

.other-folder:hover {
  text-decoration: underline;
}

.suggestions {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  align-content: start;
  gap: 6px;
  min-height: 132px;
}

.quiet {
  gap: 10px;
  height: 40px;
  padding-inline: 12px;
  border: 1px solid var(--line);
}

svg {
  color: var(--accent);
}
</style>
