<script setup lang="ts">
import { Paperclip } from "@lucide/vue";
import { ref } from "vue";
import { t } from "@/i18n";

const isDragging = ref(false);
const hasFiles = (event: DragEvent) => !!event.dataTransfer?.types.includes("Files");

addEventListener("dragenter", (event) => (isDragging.value = hasFiles(event)));
addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
addEventListener("drop", (event) => {
  // The engine would open a dropped file or link in place of the app.
  if (hasFiles(event) || !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
  isDragging.value = false;
});
</script>

<template>
  <Teleport to="#drop-zone">
    <div v-if="isDragging" class="zone" @dragleave="isDragging = false" @mousemove="isDragging = false">
      <p class="row"><Paperclip />{{ t.composer.dropHere }}</p>
    </div>
  </Teleport>
</template>

<style scoped>
.zone {
  position: fixed;
  inset: 0;
  display: grid;
  padding: 12px;
  background: color-mix(in srgb, var(--page) 92%, transparent);
}

p {
  justify-content: center;
  border: 2px dashed var(--accent);
  border-radius: var(--radius-large);
  color: var(--accent);
  font-size: 16px;
  pointer-events: none;
}
</style>
