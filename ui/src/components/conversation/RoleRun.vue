<script setup lang="ts">
import { CircleAlert, CircleStop, Lightbulb, LoaderCircle, UserRound } from "@lucide/vue";
import { computed, useTemplateRef, watch } from "vue";
import type { ToolRun } from "@/bridge/protocol";
import MarkdownView from "@/components/markdown/MarkdownView.vue";
import { say, t } from "@/i18n";
import { chat } from "@/state/chat";
import { sought } from "@/state/origin";
import FoldedLine from "./FoldedLine.vue";
import ToolLine from "./ToolLine.vue";

const ICONS = { running: LoaderCircle, done: UserRound, failed: CircleAlert, denied: CircleAlert, stopped: CircleStop };

const { run } = defineProps<{ run: ToolRun }>();
const line = useTemplateRef("line");
const steps = computed(() => chat.value?.under(run.id) ?? []);
const isRunning = computed(() => run.state === "running");

watch(isRunning, () => run.state === "done" && line.value?.close());
watch(sought, (origin) => steps.value.some(({ entry }) => entry.id === origin?.entry_id) && line.value?.open());
</script>

<template>
  <FoldedLine
    ref="line"
    class="role-run"
    :class="run.state"
    :icon="ICONS[run.state]"
    :label="say(run.summary) + (run.state === 'stopped' ? ` · ${t.conversation.stopped}` : '')"
    :opens-itself="isRunning"
    :is-spinning="isRunning"
  >
    <div class="steps">
      <p v-if="!say(run.summary).endsWith(JSON.parse(run.arguments).task)" class="hint task">
        {{ JSON.parse(run.arguments).task }}
      </p>
      <template v-for="{ entry, reasoning, blocks, tail, pending } in steps" :key="entry.id">
        <FoldedLine v-if="reasoning" :icon="Lightbulb" :label="t.conversation.reasoning"
          ><p class="hint task">{{ reasoning.trim() }}</p></FoldedLine
        >
        <ToolLine v-if="entry.kind === 'tool'" :run="entry" />
        <MarkdownView v-else-if="blocks.length || tail || pending" :blocks="blocks" :tail="tail" :pending="pending" />
      </template>
    </div>
  </FoldedLine>
</template>

<style scoped>
.role-run > :deep(button) {
  --sign: var(--accent);
}

.failed > :deep(button) {
  --sign: var(--danger);
}

.steps {
  margin-left: -16px;
  padding-left: 15px;
  border-left: 2px solid var(--line);
  font-size: 13px;
}

.task {
  margin-bottom: 4px;
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
</style>
