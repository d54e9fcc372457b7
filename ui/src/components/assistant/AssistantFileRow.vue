<script setup lang="ts">
import { Pencil } from "@lucide/vue";
import { computed, shallowRef } from "vue";
import type { AssistantFile, Text } from "@/bridge/protocol";
import { call } from "@/bridge/python";
import IconButton from "@/components/common/IconButton.vue";
import { say, t } from "@/i18n";
import { grouped } from "@/i18n/format";
import { refreshAssistant, unsavedFiles, type Unsaved } from "@/state/assistant";

const { file, folder } = defineProps<{ file: AssistantFile; folder: string }>();
const path = `${folder}/${file.name}`;
const editing = computed({ get: () => unsavedFiles[path], set: (texts) => (unsavedFiles[path] = texts) });
const failure = shallowRef<Text>();
const problem = computed(() => failure.value ?? file.problem);
const used = computed(() => (editing.value ? [...editing.value.after.trim()].length : file.characters));
const vFocus = { mounted: (area: HTMLElement) => area.focus() };

async function edit(): Promise<void> {
  const outcome = await call("read_assistant_file", { role: file.role });
  failure.value = "problem" in outcome ? outcome.problem.text : undefined;
  if ("value" in outcome) editing.value = { before: outcome.value, after: outcome.value };
}

async function save(texts: Unsaved): Promise<void> {
  const outcome = await call("edit_assistant_file", { role: file.role, before: texts.before, after: texts.after });
  const onDisk = await call("read_assistant_file", { role: file.role });
  failure.value = undefined;
  if (!("problem" in outcome)) editing.value = undefined;
  else if ("value" in onDisk && onDisk.value !== texts.before) [texts.before, texts.isBehind] = [onDisk.value, true];
  else failure.value = outcome.problem.text;
  await refreshAssistant();
}
</script>

<template>
  <div class="assistant-file" :data-role="file.role">
    <div class="row">
      <span class="role">{{ t.assistant.roles[file.role] }}</span>
      <span class="grow clip">{{ file.name }}</span>
      <span v-if="used !== null" class="hint size" :class="{ over: used > file.budget }">
        {{ t.assistant.size(grouped(used), grouped(file.budget)) }}
      </span>
      <span v-else-if="!file.problem" class="hint over">{{ t.assistant.missing }}</span>
      <IconButton :icon="Pencil" :label="t.assistant.editFile(file.name)" :disabled="!!editing" @click="edit" />
    </div>
    <textarea v-if="editing" v-model="editing.after" v-focus class="input" spellcheck="false" :aria-label="file.name" />
    <template v-if="editing?.isBehind">
      <p class="problem" role="alert">{{ t.assistant.changedMeanwhile }}</p>
      <p class="verbatim">{{ editing.before }}</p>
    </template>
    <p v-if="problem" class="problem" role="alert">{{ say(problem) }}</p>
    <p v-else-if="used && used > file.budget" class="hint over">{{ t.assistant.overBudget }}</p>
    <div v-if="editing" class="row">
      <span class="grow" />
      <button class="button" @click="editing = failure = undefined">{{ t.common.cancel }}</button>
      <button class="button primary save" @click="save(editing)">{{ t.common.save }}</button>
    </div>
  </div>
</template>

<style scoped>
.assistant-file {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 6px;
}

.role {
  flex: none;
  width: 108px;
}

.size {
  font-variant-numeric: tabular-nums;
}

.over {
  color: var(--caution);
}

.verbatim {
  max-height: 160px;
  padding: 8px;
}

textarea {
  height: 240px;
  padding: 8px;
  font: var(--small) / 1.6 var(--mono);
  resize: vertical;
}
</style>
