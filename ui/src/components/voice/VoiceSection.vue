<script setup lang="ts">
import { useForm } from "@/components/settings/form";
import SettingField from "@/components/settings/SettingField.vue";
import { t } from "@/i18n";
import SpeechModelFields from "./SpeechModelFields.vue";

const { values } = useForm();
</script>

<template>
  <section class="voice">
    <h3>{{ t.voice.title }}</h3>
    <SettingField v-slot="field" name="voice_mode" :label="t.voice.offline" :hint="t.voice.switchHint">
      <input v-bind="field" v-model="values.voice_mode" type="checkbox" />
      <label :for="field.id">{{ t.voice.switch }}</label>
    </SettingField>
    <SpeechModelFields v-if="values.voice_mode" />
  </section>
</template>
