<script setup lang="ts">
import type { Settings } from "@/bridge/protocol";
import { t } from "@/i18n";
import { saveSettings } from "@/state/setup";
import SettingField from "./SettingField.vue";

defineProps<{ settings: Settings }>();

/** These two show at once, without Save. */
function apply(event: Event): void {
  const { name, value } = event.target as HTMLSelectElement;
  void saveSettings({ [name]: value });
}
</script>

<template>
  <section>
    <h3>{{ t.settings.appearance }}</h3>
    <SettingField v-slot="field" name="theme" :label="t.settings.theme">
      <select v-bind="field" class="input" :value="settings.theme" @change="apply">
        <option v-for="name in ['system', 'light', 'dark'] as const" :key="name" :value="name">
          {{ t.settings[name] }}
        </option>
      </select>
    </SettingField>
    <SettingField v-slot="field" name="language" :label="t.settings.language">
      <select v-bind="field" class="input" :value="settings.language" @change="apply">
        <option value="system">{{ t.settings.system }}</option>
        <option value="en">English</option>
        <option value="zh">简体中文</option>
      </select>
    </SettingField>
  </section>
</template>
