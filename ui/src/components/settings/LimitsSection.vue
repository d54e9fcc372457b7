<script setup lang="ts">
import { t } from "@/i18n";
import { useForm } from "./form";
import SettingField from "./SettingField.vue";

const LIMITS = [
  "history_limit",
  "excel_row_limit",
  "step_limit",
  "context_tokens",
  "command_seconds",
  "undo_megabytes",
] as const;
const { values } = useForm();
</script>

<template>
  <section>
    <h3>{{ t.settings.limits }}</h3>
    <SettingField v-for="name in LIMITS" :key="name" v-slot="field" :name="name" :label="t.settings[name]">
      <input v-bind="field" v-model="values[name]" class="input" type="number" required />
    </SettingField>
  </section>
</template>

<style scoped>
section {
  --label-width: 200px;
}
</style>
