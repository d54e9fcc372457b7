<script setup lang="ts">
import { computed, ref } from "vue";
import type { Setup } from "@/bridge/protocol";
import SettingField from "@/components/settings/SettingField.vue";
import { t } from "@/i18n";
import { change, values } from "./form";
import SecretField from "./SecretField.vue";
import TextField from "./TextField.vue";

const { setup } = defineProps<{ setup: Setup }>();
const isCustom = ref(false);
const provider = computed({
  get() {
    const { bot_base_url: address, bot_model: model } = values.value;
    if (!address && !isCustom.value && (!model || setup.installed.includes(model))) return model;
    return (!isCustom.value && setup.presets.find(({ base_url }) => base_url === address)?.name) || "custom";
  },
  set(name) {
    const preset = setup.presets.find((one) => one.name === name);
    const suggested = preset && (preset.suggested_for_the_bot || preset.suggested_model);
    isCustom.value = name === "custom";
    change({ bot_base_url: preset?.base_url ?? "", bot_model: isCustom.value ? "" : (suggested ?? name) });
  },
});
</script>

<template>
  <h3>{{ t.settings.model }}</h3>
  <SettingField v-slot="field" name="bot_base_url" :label="t.settings.provider" :hint="t.bot.modelHint">
    <select v-bind="field" v-model="provider" name="bot_provider" class="input">
      <option value="">{{ t.bot.appModel }}</option>
      <option v-for="name in setup.installed" :key="name" :value="name">{{ t.model.offlineMode }} · {{ name }}</option>
      <option v-for="{ name } in setup.presets" :key="name" :value="name">{{ t.settings.preset(name) }}</option>
      <option value="custom">{{ t.settings.custom }}</option>
    </select>
  </SettingField>
  <template v-if="provider && !setup.installed.includes(provider)">
    <TextField name="bot_base_url" :label="t.settings.address" placeholder="https://…/v1" />
    <SecretField name="bot_api_key" :label="t.settings.apiKey" />
    <TextField name="bot_model" :label="t.settings.model" />
  </template>
</template>
