<script setup lang="ts">
import { ShieldCheck, ShieldOff } from "@lucide/vue";
import { ref } from "vue";
import IconButton from "@/components/common/IconButton.vue";
import { t } from "@/i18n";
import { isOffline, setup } from "@/state/setup";
import PrivacyPanel from "./PrivacyPanel.vue";

const isOpen = ref(false);
</script>

<template>
  <button v-if="setup?.settings.private_mode" class="quiet private" :title="t.privacy.sent" @click="isOpen = true">
    <ShieldCheck />{{ t.privacy.isOn }}
  </button>
  <IconButton
    v-else-if="!isOffline"
    class="not-private"
    :icon="ShieldOff"
    :label="t.privacy.isOff"
    @click="isOpen = true"
  />
  <PrivacyPanel v-if="isOpen && setup" :setup="setup" @close="isOpen = false" />
</template>

<style scoped>
.private {
  flex: none;
  background: var(--good-wash);
  color: var(--good);
}
</style>
