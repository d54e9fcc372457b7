<script setup lang="ts">
import { CircleStop, Volume2 } from "@lucide/vue";
import { computed, onUnmounted, watch } from "vue";
import IconButton from "@/components/common/IconButton.vue";
import { t } from "@/i18n";
import { stage } from "./dictation";
import { wanted } from "./reading";

const { entryId } = defineProps<{ entryId: string }>();
const isReading = computed(() => wanted.value === entryId);

function stop(): void {
  if (isReading.value) wanted.value = undefined;
}

onUnmounted(stop);
watch(stage, (now) => now === "opening" && stop()); // The microphone would hear it.
</script>

<template>
  <IconButton
    class="read-aloud"
    :class="{ reading: isReading }"
    :icon="isReading ? CircleStop : Volume2"
    :label="isReading ? t.voice.stopReading : t.voice.readAloud"
    @click="wanted = isReading ? undefined : entryId"
  />
</template>

<style scoped>
button.read-aloud.reading:enabled {
  color: var(--accent);
}
</style>
