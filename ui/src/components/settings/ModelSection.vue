<script setup lang="ts">
import { computed, ref } from "vue";
import type { Setup } from "@/bridge/protocol";
import { t } from "@/i18n";
import ConnectionTest from "./ConnectionTest.vue";
import { useForm } from "./form";
import OfflineFields from "./OfflineFields.vue";
import ProviderFields from "./ProviderFields.vue";
import SettingField from "./SettingField.vue";

const { setup } = defineProps<{ setup: Setup }>();
const { values, key } = useForm();

const allowed = setup.allowed_base_urls ?? undefined;
const saved = setup.settings;
const savedPreset = setup.presets.find((preset) => preset.base_url === saved.base_url)?.name;
const savedProvider = saved.base_url ? (savedPreset ?? "custom") : "offline";
const provider = ref(savedProvider);

/** Only to grey a preset out: Python has the last word. */
function isAllowed(address: string): boolean {
  return allowed?.some((url) => new URL(url).host === new URL(address).host) ?? true;
}

function choose(): void {
  const preset = setup.presets.find(({ name }) => name === provider.value);
  const fresh = { base_url: preset?.base_url ?? "", model: preset?.suggested_model ?? "" };
  const { base_url, model } = provider.value === savedProvider ? saved : fresh;
  Object.assign(values, { base_url, model: setup.sources.model ? saved.model : model });
  key.value = null;
}

const temperature = computed({
  get: () => values.temperature ?? "",
  set: (typed) => (values.temperature = typed === "" ? null : typed),
});
</script>

<template>
  <section>
    <h3>{{ t.settings.model }}</h3>
    <SettingField
      v-slot="field"
      name="base_url"
      :label="t.settings.provider"
      :hint="allowed && t.settings.policyAllows([t.model.offlineMode, ...allowed])"
    >
      <select v-bind="field" v-model="provider" name="provider" class="input" autofocus @change="choose">
        <option value="offline">{{ t.model.offlineMode }}</option>
        <option v-for="{ name, base_url } in setup.presets" :key="name" :value="name" :disabled="!isAllowed(base_url)">
          {{ t.settings.preset(name) }}
        </option>
        <option value="custom">{{ t.settings.custom }}</option>
      </select>
    </SettingField>
    <OfflineFields v-if="provider === 'offline'" :setup="setup" />
    <ProviderFields v-else :key="provider" />
    <SettingField v-slot="field" name="temperature" :label="t.settings.temperature">
      <input
        v-bind="field"
        v-model="temperature"
        class="input"
        type="number"
        min="0"
        max="2"
        step="any"
        :placeholder="t.settings.modelDefault"
      />
    </SettingField>
    <ConnectionTest :disabled="provider !== 'offline' && !values.base_url" />
  </section>
</template>
