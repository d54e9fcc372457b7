<script setup lang="ts">
import { PanelLeft } from "@lucide/vue";
import IconButton from "@/components/common/IconButton.vue";
import { t } from "@/i18n";
import { toggleSidebar } from "@/state/pages";

defineProps<{ title: string }>();
</script>

<template>
  <header class="row">
    <IconButton :icon="PanelLeft" :label="t.header.toggleSidebar" @click="toggleSidebar" />
    <h1 class="grow clip">{{ title }}</h1>
    <slot />
  </header>
</template>

<style scoped>
header {
  gap: 12px;
  min-height: 38px;
  padding: 8px 10px 0;
}

h1 {
  font-size: 15px;
}
</style>
