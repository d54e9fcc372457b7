<script setup lang="ts">
import { useTemplateRef, watch } from "vue";
import { iconFor } from "@/components/common/fileKinds";
import { t } from "@/i18n";

const { active } = defineProps<{ files: string[]; active: number }>();
defineEmits<{ pick: [name: string] }>();
const list = useTemplateRef("list");

watch(
  () => active,
  (index) => list.value?.children[index]?.scrollIntoView({ block: "nearest" }),
);
</script>

<template>
  <ul id="mentions" ref="list" class="floating" role="listbox" :aria-label="t.settings.files" @mousedown.prevent>
    <li
      v-for="(name, index) in files"
      :id="`mention-${index}`"
      :key="name"
      class="row"
      role="option"
      :aria-selected="index === active"
      @click="$emit('pick', name)"
    >
      <component :is="iconFor(name)" /><span class="clip">{{ name }}</span>
    </li>
    <li v-if="!files.length" class="hint">{{ t.composer.noFiles }}</li>
  </ul>
</template>

<style scoped>
ul {
  position: absolute;
  bottom: calc(100% + 6px);
  left: 0;
  z-index: 2;
  width: min(420px, 100%);
  max-height: 250px;
  padding: 4px;
  overflow-y: auto;
  list-style: none;
}

li {
  padding: 4px 8px;
  border-radius: var(--radius);
  cursor: default;
}

li svg {
  color: var(--muted);
}

[role="option"]:hover {
  background: var(--hover);
}

li[aria-selected="true"] {
  background: var(--selected);
}
</style>
