<script setup lang="ts">
import { ChevronLeft, ChevronRight, X } from "@lucide/vue";
import { computed, ref, watchEffect } from "vue";
import type { ReviewView } from "@/bridge/protocol";
import IconButton from "@/components/common/IconButton.vue";
import { isSubmit } from "@/components/common/keys";
import { t } from "@/i18n";
import MaskedText from "./MaskedText.vue";

const { view } = defineProps<{ view: ReviewView }>();
const emit = defineEmits<{ marked: [words: string[]] }>();
const place = ref(0);
const marked = ref<string[]>([]);
const typed = ref("");
const shown = computed(() => view.texts[place.value]);

// A word that was typed or selected is masked even if Allow is pressed before Mask.
watchEffect(() => emit("marked", [...marked.value, typed.value.trim()].filter(Boolean)));

function mark(): void {
  const word = typed.value.trim();
  if (word && !marked.value.includes(word)) marked.value.push(word);
  typed.value = "";
}

function takeSelection(): void {
  const selected = getSelection()?.toString().trim();
  if (selected) typed.value = selected.replace(/\s+/g, " ");
}
</script>

<template>
  <div v-if="shown" class="review">
    <div class="row">
      <strong class="clip">{{ shown.source }}</strong>
      <template v-if="view.texts.length > 1">
        <span class="hint place">{{ place + 1 }} / {{ view.texts.length }}</span>
        <IconButton :icon="ChevronLeft" :label="t.privacy.previous" :disabled="place === 0" @click="place--" />
        <IconButton
          class="next"
          :icon="ChevronRight"
          :label="t.privacy.next"
          :disabled="place === view.texts.length - 1"
          @click="place++"
        />
      </template>
    </div>
    <MaskedText :key="place" :text="shown.text" :marked="marked" @mouseup="takeSelection" />
    <div class="row">
      <input v-model="typed" class="input" :placeholder="t.privacy.maskMore" @keydown="isSubmit($event) && mark()" />
      <button class="button mask" :disabled="!typed.trim()" @click="mark">{{ t.privacy.mask }}</button>
    </div>
    <div v-if="marked.length" class="marked">
      <button
        v-for="word in marked"
        :key="word"
        :title="t.privacy.unmask"
        @click="marked.splice(marked.indexOf(word), 1)"
      >
        <span class="clip">{{ word }}</span>
        <X />
      </button>
    </div>
  </div>
</template>

<style scoped>
.review {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
}

strong {
  font-size: 13px;
  font-weight: 600;
}

.place {
  flex: none;
  margin-inline-start: auto;
}

.review .text {
  max-height: max(90px, 100vh - 500px);
  font: 13px / 1.7 var(--font);
}

.marked {
  display: flex;
  flex-wrap: wrap;
  gap: 6px;
}

.marked button {
  gap: 4px;
  max-width: 220px;
  height: 24px;
  padding-inline: 10px 8px;
  border-radius: 12px;
  background: var(--good-wash);
  color: var(--good);
  font-size: 13px;
}

.marked svg {
  width: 12px;
}
</style>
