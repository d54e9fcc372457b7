<script setup lang="ts">
import { Sparkles } from "@lucide/vue";
import { computed } from "vue";
import { t } from "@/i18n";
import { skipInterview } from "@/state/assistant";
import type { Conversation } from "@/state/conversation";

const { conversation } = defineProps<{ conversation: Conversation }>();
const topic = computed(() => {
  const mark = conversation.items.findLast(({ entry }) => ["interview", "cleared"].includes(entry.kind))?.entry;
  if (mark?.kind !== "interview" || mark.stage !== "begun") return undefined;
  return mark.lapses && mark.lapses * 1000 < Date.now() ? undefined : mark.topic;
});
</script>

<template>
  <div v-if="topic && conversation.isAssistant" class="interview-bar row hint">
    <Sparkles />
    <span class="grow">{{ t.assistant.underWay[topic] }}</span>
    <button class="quiet skip" @click="skipInterview">{{ t.assistant.skip[topic] }}</button>
  </div>
</template>

<style scoped>
.interview-bar {
  gap: 6px;
  margin-bottom: -6px;
  padding-left: 10px;
}

svg.lucide {
  width: 14px;
}

svg,
.skip {
  color: var(--accent);
}
</style>
