<script setup lang="ts">
import { Lightbulb, RotateCcw } from "@lucide/vue";
import { computed } from "vue";
import type { Reply } from "@/bridge/protocol";
import CopyButton from "@/components/common/CopyButton.vue";
import IconButton from "@/components/common/IconButton.vue";
import SaveAsWord from "@/components/documents/SaveAsWord.vue";
import MarkdownView from "@/components/markdown/MarkdownView.vue";
import ReadAloud from "@/components/voice/ReadAloud.vue";
import { t } from "@/i18n";
import { retry, turn } from "@/state/chat";
import type { Item } from "@/state/conversation";
import { setup } from "@/state/setup";
import FoldedLine from "./FoldedLine.vue";

const { reply, item, isLast } = defineProps<{ reply: Reply; item: Item; isLast: boolean }>();
const isAnswer = computed(() => !!reply.text && !reply.calls.length && !(isLast && turn.value));
const hasWords = computed(() => !!(item.blocks.length || item.tail || item.pending));
</script>

<template>
  <div class="reply" :class="{ last: isLast }">
    <FoldedLine v-if="item.reasoning" :icon="Lightbulb" :label="t.conversation.reasoning">
      <p class="reasoning">{{ item.reasoning.trim() }}</p>
    </FoldedLine>
    <MarkdownView v-if="hasWords" :blocks="item.blocks" :tail="item.tail" :pending="item.pending" />
    <div v-if="isAnswer" class="actions">
      <CopyButton :text="reply.text" />
      <SaveAsWord :entry-id="reply.id" />
      <ReadAloud v-if="setup?.settings.voice_mode" :entry-id="reply.id" />
      <IconButton v-if="isLast" class="retry" :icon="RotateCcw" :label="t.conversation.retry" @click="retry" />
    </div>
  </div>
</template>

<style scoped>
.reasoning {
  padding-left: 12px;
  border-left: 2px solid var(--line);
  color: var(--muted);
  font-size: 13px;
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}

.actions {
  display: flex;
  margin: -4px 0 -8px -6px;
}

.reply:not(.last, :hover, :focus-within) .actions:not(:has(.reading)) {
  opacity: 0;
}
</style>
