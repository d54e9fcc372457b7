<script setup lang="ts">
import { Download, LoaderCircle } from "@lucide/vue";
import { computed, onUnmounted, shallowRef, watch } from "vue";
import type { SpeechState, Text } from "@/bridge/protocol";
import { call } from "@/bridge/python";
import ProgressBar from "@/components/common/ProgressBar.vue";
import DownloadSource from "@/components/model/DownloadSource.vue";
import { useForm } from "@/components/settings/form";
import SettingField from "@/components/settings/SettingField.vue";
import { say, t } from "@/i18n";
import { baseName, size } from "@/i18n/format";
import { setup } from "@/state/setup";
import { cancelTask, tasks } from "@/state/tasks";
import { attempt, toast } from "@/state/toasts";

const { values } = useForm();
const state = shallowRef<SpeechState>();
const failure = shallowRef<Text>();
let isGone = false;

const catalogue = computed(() => state.value?.catalogue ?? []);
const shown = computed({
  get: () => values.speech_model || (state.value?.ready ?? catalogue.value[0]?.name ?? ""),
  set: (name) => (values.speech_model = name),
});
const names = computed(() => new Set([...catalogue.value.map(({ name }) => name), shown.value]));
const listed = computed(() => catalogue.value.find(({ name }) => name === shown.value));
const isForbidden = computed(() => !!listed.value && !setup.value?.allows_downloads);
const problem = computed(() => state.value?.obstacle ?? failure.value);
const hint = computed(() =>
  [state.value?.ready && t.value.voice.ready, say(listed.value?.note ?? shown.value)].filter(Boolean).join(" "),
);

async function look(): Promise<void> {
  const model = values.speech_model;
  const found = await attempt("speech_state", { model });
  if (model === values.speech_model) state.value = found;
}

async function download(): Promise<void> {
  failure.value = undefined;
  const outcome = await call("download_speech_model", { model: shown.value });
  if ("problem" in outcome) failure.value = outcome.problem.text;
  if (failure.value && isGone) toast.value = { text: failure.value, isError: true };
}

async function pickFolder(): Promise<void> {
  values.speech_model = (await attempt("pick_speech_folder", {})) ?? values.speech_model;
}

onUnmounted(() => (isGone = true));
watch([() => values.speech_model, () => !tasks.speech], look, { immediate: true });
</script>

<template>
  <template v-if="state">
    <SettingField v-slot="field" name="speech_model" :label="t.voice.model" :hint="hint">
      <select v-bind="field" v-model="shown" class="input">
        <option v-for="name in names" :key="name" :value="name">{{ baseName(name) }}</option>
      </select>
      <button type="button" class="button" :disabled="field.disabled" @click="pickFolder">{{ t.voice.folder }}</button>
    </SettingField>
    <ProgressBar v-if="tasks.speech?.progress" :progress="tasks.speech.progress" @cancel="cancelTask('speech')" />
    <SettingField v-else-if="!state.ready || tasks.speech" label="">
      <div class="getting grow">
        <div v-if="tasks.speech" class="row">
          <LoaderCircle class="spinning" /><span class="grow hint">{{ t.model.contactingHub }}</span>
          <button type="button" class="button" @click="cancelTask('speech')">{{ t.common.cancel }}</button>
        </div>
        <template v-else>
          <p v-if="problem" class="problem" role="alert">{{ say(problem) }}</p>
          <p v-if="isForbidden" class="hint">{{ t.model.downloadsForbidden }}</p>
          <DownloadSource v-else-if="listed && !state.obstacle" />
          <button v-if="!state.obstacle && !isForbidden" type="button" class="button get" @click="download">
            <Download v-if="listed" />{{
              listed ? t.model.download(listed.name, size(listed.download_bytes)) : t.voice.convert
            }}
          </button>
        </template>
      </div>
    </SettingField>
  </template>
</template>

<style scoped>
.getting {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
  overflow-wrap: anywhere;
}

.get {
  justify-self: start;
}
</style>
