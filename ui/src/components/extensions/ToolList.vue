<script setup lang="ts">
import type { ToolSpec } from "@/bridge/protocol";
import { say } from "@/i18n";
import { language } from "@/state/setup";

defineProps<{ tools: ToolSpec[] }>();

/** A description is for the model, so it has one language. A title that was translated says more to a Chinese reader. */
const about = ({ title, description }: ToolSpec) =>
  language.value !== "en" && title.zh !== title.en ? say(title) : description;
</script>

<template>
  <ul>
    <li v-for="tool in tools" :key="tool.name" class="hint clip" :title="tool.description">
      <code>{{ tool.name }}</code> {{ about(tool) }}
    </li>
  </ul>
</template>

<style scoped>
ul {
  max-height: 200px;
  padding: 0;
  overflow-y: auto;
  line-height: 22px;
}

code {
  margin-right: 4px;
  color: var(--ink);
}
</style>
