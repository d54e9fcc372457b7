<script setup lang="ts">
import { computed } from "vue";
import { t } from "@/i18n";

const WIDTH_PX = 300;
const MARGIN_PX = 8;
const ROOM_ABOVE_PX = 140;

const { figure } = defineProps<{ figure: HTMLElement }>();
const place = computed(() => {
  const { left, top, bottom } = figure.getBoundingClientRect();
  const side = top > ROOM_ABOVE_PX ? { bottom: `${innerHeight - top + 4}px` } : { top: `${bottom + 4}px` };
  return { ...side, left: `${Math.min(left, innerWidth - WIDTH_PX - MARGIN_PX)}px`, maxWidth: `${WIDTH_PX}px` };
});
</script>

<template>
  <p class="tip floating" role="tooltip" :style="place">
    {{ figure.dataset.origin ? t.figures.showOrigin : t.figures.why }}
  </p>
</template>

<style scoped>
.tip {
  position: fixed;
  z-index: 2;
  padding: 6px 10px;
  border-radius: var(--radius);
  font-size: var(--small);
  pointer-events: none;
}
</style>
