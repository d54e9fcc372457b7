<script setup lang="ts">
import { Mic } from "@lucide/vue";
import { onMounted, onUnmounted } from "vue";
import IconButton from "@/components/common/IconButton.vue";
import { isEscape } from "@/components/common/keys";
import { t } from "@/i18n";
import { cancel, hold, release, stage } from "./dictation";

// Under X11, a key that is held goes up and down again at each repeat.
const REPEAT_GAP_MS = 80;

const emit = defineEmits<{ heard: [text: string] }>();
const listeners = new AbortController();
let heldKey: string | undefined;
let lettingGo: ReturnType<typeof setTimeout> | undefined;

async function talk(): Promise<void> {
  const text = await hold();
  if (text) emit("heard", text);
}

function onPointer(event: PointerEvent): void {
  (event.currentTarget as Element).setPointerCapture(event.pointerId);
  void talk();
}

function holdKey(event: KeyboardEvent): void {
  clearTimeout(lettingGo);
  if (heldKey === event.key) return;
  heldKey = event.key;
  void talk();
}

function letGo(): void {
  heldKey = undefined;
  release();
}

function onKeyUp(event: KeyboardEvent): void {
  if (event.key === heldKey) lettingGo = setTimeout(letGo, REPEAT_GAP_MS);
}

function onAnyKey(event: KeyboardEvent): void {
  if (event.key === "F2" && !document.querySelector("dialog:modal")) holdKey(event);
  else if (isEscape(event) && stage.value) {
    event.stopPropagation(); // Or it would stop the turn as well.
    cancel();
  }
}

onMounted(() => {
  const options = { signal: listeners.signal, capture: true };
  addEventListener("keydown", onAnyKey, options);
  addEventListener("keyup", onKeyUp, options);
  // Another window would get the key's release.
  addEventListener("blur", letGo, { signal: listeners.signal });
});
onUnmounted(() => {
  listeners.abort();
  cancel();
});
</script>

<template>
  <IconButton
    class="talk"
    :class="stage"
    :icon="Mic"
    :label="t.voice.holdToTalk"
    aria-keyshortcuts="F2"
    @pointerdown.left.prevent="onPointer"
    @lostpointercapture="release"
    @contextmenu.prevent
    @keydown.space.enter.prevent="holdKey"
  />
</template>

<style scoped>
.talk {
  width: 30px;
  height: 30px;
  touch-action: none;
}

button.talk:is(.opening, .listening):enabled {
  background: var(--danger-wash);
  color: var(--danger);
}
</style>
