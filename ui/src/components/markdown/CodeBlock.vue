<script setup lang="ts">
import { ref, watch } from "vue";
import CopyButton from "@/components/common/CopyButton.vue";
import { t } from "@/i18n";
import { theme } from "@/state/setup";

const { pre, isFinished } = defineProps<{ pre: HTMLElement; isFinished: boolean }>();
const language = pre.dataset.language ?? "";
const source = pre.textContent.replace(/\n$/, "");
/** Null once drawing has failed. */
const picture = ref<string | null>();
const vAdopt = { beforeMount: (holder: HTMLElement) => holder.append(pre) };

async function draw(): Promise<void> {
  const { drawDiagram } = await import("./diagram");
  picture.value = await drawDiagram(source).catch(() => null);
}

if (language === "mermaid" && isFinished) watch(theme, draw, { immediate: true });
</script>

<template>
  <div class="bar row hint">
    <span class="grow clip">{{
      picture === null ? t.conversation.badDiagram : picture ? t.conversation.diagram : language
    }}</span>
    <CopyButton :text="source" />
  </div>
  <img v-if="picture" :src="picture" :alt="source" />
  <div v-show="!picture" v-adopt />
</template>

<style scoped>
.bar {
  padding: 2px 4px 0 12px;
}

img {
  display: block;
  max-width: calc(100% - 24px);
  margin: 0 auto 14px;
}
</style>
