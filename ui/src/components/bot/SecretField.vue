<script setup lang="ts">
import { computed } from "vue";
import SettingField from "@/components/settings/SettingField.vue";
import { t } from "@/i18n";
import { secrets, secretsSet, type Secret } from "./form";

const { name } = defineProps<{ name: Secret; label: string; hint?: string }>();
const isSaved = computed(() => secretsSet.value.includes(name) && secrets[name] === undefined);
const typed = computed({ get: () => secrets[name] ?? "", set: (text) => (secrets[name] = text || undefined) });
</script>

<template>
  <SettingField v-slot="field" :name="name" :label="label" :hint="hint">
    <input
      v-bind="field"
      v-model="typed"
      class="input"
      type="password"
      :placeholder="isSaved ? t.settings.keySaved : ''"
    />
    <button v-if="isSaved && !field.disabled" type="button" class="button" @click="secrets[name] = ''">
      {{ t.settings.forgetKey }}
    </button>
  </SettingField>
</template>
