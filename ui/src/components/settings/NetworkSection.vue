<script setup lang="ts">
import { t } from "@/i18n";
import { attempt } from "@/state/toasts";
import { useForm } from "./form";
import SettingField from "./SettingField.vue";

const { values } = useForm();

async function pickCaFile(): Promise<void> {
  values.ca_file = (await attempt("pick_file", {})) ?? values.ca_file;
}
</script>

<template>
  <section>
    <h3>{{ t.settings.network }}</h3>
    <SettingField v-slot="field" name="proxy" :label="t.settings.proxy">
      <input
        v-bind="field"
        v-model.trim="values.proxy"
        class="input"
        :placeholder="t.settings.systemProxy"
        spellcheck="false"
      />
    </SettingField>
    <SettingField v-slot="field" name="ca_file" :label="t.settings.caFile" :hint="t.settings.caFileHint">
      <input v-bind="field" v-model.trim="values.ca_file" class="input" spellcheck="false" />
      <button type="button" class="button" @click="pickCaFile">{{ t.common.browse }}</button>
    </SettingField>
  </section>
</template>
