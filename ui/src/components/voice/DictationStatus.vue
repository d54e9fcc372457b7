<script setup lang="ts">
import { LoaderCircle, X } from "@lucide/vue";
import IconButton from "@/components/common/IconButton.vue";
import { t } from "@/i18n";
import { cancel, loudness, stage } from "./dictation";

const STEPS = [20, 35, 50, 65, 80];
</script>

<template>
  <div v-if="stage" class="dictation row hint" :class="stage">
    <span class="sign" aria-hidden="true">
      <template v-if="stage === 'listening'">
        <i v-for="step in STEPS" :key="step" :class="{ lit: loudness >= step }" :style="{ height: `${step / 5}px` }" />
      </template>
      <LoaderCircle v-else class="spinning" />
    </span>
    <span class="grow" role="status">{{ t.voice[stage] }}</span>
    <IconButton v-if="stage === 'transcribing'" :icon="X" :label="t.common.cancel" @click="cancel" />
  </div>
</template>

<style scoped>
.dictation {
  gap: 6px;
  min-height: 28px;
  margin-bottom: -4px;
}

.sign {
  display: flex;
  align-items: end;
  justify-content: center;
  gap: 2px;
  width: 28px;
}

i {
  width: 2px;
  background: var(--line-strong);
  opacity: 0.4;
}

.lit {
  background: var(--danger);
  opacity: 1;
}
</style>
