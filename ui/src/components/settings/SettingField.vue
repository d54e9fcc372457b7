<script setup lang="ts">
import { Lock } from "@lucide/vue";
import { computed, useId } from "vue";
import { say, t } from "@/i18n";
import { setup } from "@/state/setup";

const { name } = defineProps<{ label: string; name?: string; hint?: string }>();
const id = useId();
const source = computed(() => (name ? setup.value?.sources[name] : undefined));
const isLocked = computed(() => !!name && !!setup.value?.locked.includes(name));
</script>

<template>
  <div class="field">
    <label :for="id">{{ label }}</label>
    <div class="row"><slot v-bind="{ id, name, disabled: !!source }" /></div>
    <p v-if="isLocked" class="hint row locked"><Lock />{{ t.settings.locked }}</p>
    <p v-else-if="source || hint" class="hint">{{ source ? t.settings.setBy(say(source)) : hint }}</p>
  </div>
</template>

<style scoped>
.field {
  display: grid;
  grid-template-columns: var(--label-width, 104px) minmax(0, 1fr);
  align-items: center;
  gap: 3px 12px;
}

p {
  grid-column: 2;
}

.locked {
  gap: 4px;
}

.locked svg {
  width: 12px;
}
</style>
