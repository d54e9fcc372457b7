<script setup lang="ts">
import SettingField from "@/components/settings/SettingField.vue";
import { say, t } from "@/i18n";
import { setup } from "@/state/setup";
import { refusal } from "./passphrase";
import PassphraseInput from "./PassphraseInput.vue";
</script>

<template>
  <template v-if="setup?.seal && setup.seal !== 'open'">
    <SettingField v-slot="{ id }" :label="t.keys.passphrase"><PassphraseInput :id="id" /></SettingField>
    <SettingField v-if="refusal" label="">
      <p class="problem" role="alert">{{ say(refusal.text) }}</p>
    </SettingField>
  </template>
</template>
