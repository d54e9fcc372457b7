<script setup lang="ts">
import { computed } from "vue";
import type { Setup } from "@/bridge/protocol";
import DownloadButton from "@/components/model/DownloadButton.vue";
import { say, t } from "@/i18n";
import { baseName } from "@/i18n/format";
import { attempt } from "@/state/toasts";
import { useForm } from "./form";
import SettingField from "./SettingField.vue";

const { setup } = defineProps<{ setup: Setup }>();
const { values } = useForm();

const names = computed(() => new Set([...setup.catalogue.map(({ name }) => name), ...setup.installed, values.model]));
const listed = (name: string) => setup.catalogue.find((model) => model.name === name);
const isMissing = (name: string) =>
  name ? !!listed(name) && !setup.installed.includes(name) : !setup.installed.length;
const note = computed(() => say(listed(values.model)?.note ?? t.value.model.offlineHint));

async function pickFile(): Promise<void> {
  values.model = (await attempt("pick_file", {})) ?? values.model;
}
</script>

<template>
  <SettingField v-slot="field" name="model" :label="t.settings.model" :hint="note">
    <select v-bind="field" v-model="values.model" class="input">
      <option value="">{{ t.settings.bestInstalled }}</option>
      <option v-for="name in [...names].filter(Boolean)" :key="name" :value="name">
        {{ baseName(name) }}{{ isMissing(name) ? ` · ${t.settings.notDownloaded}` : "" }}
      </option>
    </select>
    <button type="button" class="button" :disabled="field.disabled" @click="pickFile">{{ t.settings.ggufFile }}</button>
  </SettingField>
  <SettingField v-if="isMissing(values.model)" label="">
    <DownloadButton class="grow" :name="values.model" />
  </SettingField>
</template>
