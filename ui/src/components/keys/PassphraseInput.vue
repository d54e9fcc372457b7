<script setup lang="ts">
import { computed, onUnmounted, useTemplateRef, watch } from "vue";
import { isSubmit } from "@/components/common/keys";
import { t } from "@/i18n";
import { setup } from "@/state/setup";
import { enterPassphrase, forgetPassphrase, passphrase, refusal } from "./passphrase";

defineProps<{ id?: string }>();
const isLocked = computed(() => setup.value?.seal === "locked");
const input = useTemplateRef("input");

watch(refusal, (problem) => problem && input.value?.focus());
onUnmounted(forgetPassphrase);
</script>

<template>
  <input
    :id="id"
    ref="input"
    v-model="passphrase"
    class="input passphrase"
    type="password"
    :placeholder="isLocked ? t.keys.passphrase : t.keys.newPassphrase"
    :aria-label="t.keys.passphrase"
    @keydown="isSubmit($event) && ($event.preventDefault(), enterPassphrase())"
  />
  <button type="button" class="button" :disabled="!passphrase" @click="enterPassphrase">
    {{ isLocked ? t.keys.unlock : t.keys.set }}
  </button>
</template>
