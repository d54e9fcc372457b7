<script setup lang="ts">
import { t } from "@/i18n";
import { useForm } from "./form";
import SettingField from "./SettingField.vue";

const { values } = useForm();
</script>

<template>
  <section>
    <h3>{{ t.privacy.title }}</h3>
    <SettingField v-slot="field" name="private_mode" :label="t.privacy.masking">
      <input v-bind="field" v-model="values.private_mode" type="checkbox" />
      <label :for="field.id">{{ t.privacy.switch }}</label>
    </SettingField>
    <SettingField
      v-if="values.private_mode"
      v-slot="field"
      name="private_columns"
      :label="t.privacy.marked"
      :hint="t.privacy.markedHint"
    >
      <input v-bind="field" v-model="values.private_columns" class="input" :placeholder="t.privacy.markedExample" />
    </SettingField>
  </section>
</template>
