<script setup lang="ts">
import type { Connection } from "@/bridge/protocol";
import { t } from "@/i18n";

defineProps<{ state: Connection["state"] }>();
</script>

<template>
  <span class="dot" :class="state" role="img" :title="t.bot.states[state]" :aria-label="t.bot.states[state]" />
</template>

<style scoped>
.dot {
  flex: none;
  width: 8px;
  height: 8px;
  border-radius: 50%;
  background: var(--caution);
}

.connected {
  background: var(--good);
}

.failed {
  background: var(--danger);
}
</style>
