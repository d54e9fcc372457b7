<script setup lang="ts">
import { t } from "@/i18n";
import { isSettingsOpen, setup } from "@/state/setup";
import DownloadButton from "./DownloadButton.vue";
</script>

<template>
  <section class="card">
    <h2>{{ t.model.getModel }}</h2>
    <p>{{ t.model.offlineHint }}</p>
    <DownloadButton :name="setup?.settings.model ?? ''">
      <button class="button" @click="isSettingsOpen = true">{{ t.model.useProvider }}</button>
    </DownloadButton>
  </section>
</template>

<style scoped>
.card {
  margin-block: 8px;
  padding: 16px;
  border: 1px solid var(--line);
  border-radius: var(--radius-large);
  background: var(--panel);
}

h2 {
  font-size: 15px;
}

p {
  margin: 4px 0 14px;
  color: var(--muted);
}
</style>
