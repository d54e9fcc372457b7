<script setup lang="ts">
import { computed } from "vue";
import { pieces } from "./pieces";

const { text, marked = [] } = defineProps<{ text: string; marked?: string[] }>();
const shown = computed(() => pieces(text, marked));
</script>

<template>
  <div class="text verbatim" tabindex="0">
    <template v-for="(piece, place) in shown" :key="place">
      <mark v-if="piece.isMasked">{{ piece.text }}</mark>
      <template v-else>{{ piece.text }}</template>
    </template>
  </div>
</template>

<style scoped>
.text {
  padding: 6px 10px;
}

mark {
  border-radius: 3px;
  background: var(--good-wash);
  color: var(--good);
}
</style>
