<script setup lang="ts">
import { TriangleAlert, X } from "@lucide/vue";
import IconButton from "@/components/common/IconButton.vue";
import { say, t } from "@/i18n";
import { dismissWarnings, setup } from "@/state/setup";
</script>

<template>
  <div v-if="setup?.warnings.length" class="banner row" role="alert">
    <TriangleAlert />
    <div class="grow">
      <p v-for="warning in setup.warnings" :key="warning.en">{{ say(warning) }}</p>
    </div>
    <IconButton :icon="X" :label="t.common.close" @click="dismissWarnings" />
  </div>
</template>

<style scoped>
.banner {
  gap: 12px;
  padding: 8px 10px 8px 16px;
  border-bottom: 1px solid var(--line);
  background: var(--panel);
  overflow-wrap: anywhere;
}

.banner > svg {
  color: var(--caution);
}
</style>
