<script setup lang="ts">
import type { Progress } from "@/bridge/protocol";
import { say, t } from "@/i18n";
import { size } from "@/i18n/format";

// Work with no bytes to speak of is counted in steps.
const LEAST_BYTES_SHOWN = 1e6;

defineProps<{ progress: Progress }>();
defineEmits<{ cancel: [] }>();
</script>

<template>
  <div class="progress row">
    <div class="grow">
      <div class="row hint">
        <span class="grow clip">{{ say(progress.label) }}</span>
        <span v-if="progress.total >= LEAST_BYTES_SHOWN" class="amount"
          >{{ size(progress.done) }} / {{ size(progress.total) }} ·</span
        >
        <span class="amount">{{ progress.progress }}%</span>
      </div>
      <div class="track" role="progressbar" :aria-label="say(progress.label)" :aria-valuenow="progress.progress">
        <div :style="{ width: `${progress.progress}%` }" />
      </div>
    </div>
    <button type="button" class="button" @click="$emit('cancel')">{{ t.common.cancel }}</button>
  </div>
</template>

<style scoped>
.progress {
  gap: 16px;
}

.amount {
  font-variant-numeric: tabular-nums;
}

.track {
  height: 4px;
  margin: 4px 0;
  overflow: hidden;
  border-radius: 2px;
  background: var(--selected);
}

.track div {
  height: 100%;
  background: var(--accent);
}
</style>
