<script setup lang="ts">
import type { Option } from "@/bridge/protocol";

defineProps<{ options: Option[] }>();
const picked = defineModel<number[]>({ required: true });
</script>

<template>
  <div class="options">
    <label v-for="(option, at) in options" :key="at">
      <input v-model="picked" type="checkbox" :value="at" />
      <span>{{ option.text }}</span>
      <span class="hint">{{ option.place }}</span>
    </label>
  </div>
</template>

<style scoped>
.options {
  display: grid;
  gap: 6px;
}

label {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr) auto;
  gap: 8px;
  font-size: 13px;
  overflow-wrap: anywhere;
}

input {
  margin: 2px 0 0;
  align-self: start;
}
</style>
