<script setup lang="ts">
import { X } from "@lucide/vue";
import { useTemplateRef } from "vue";
import { t } from "@/i18n";
import IconButton from "./IconButton.vue";
import ModalDialog from "./ModalDialog.vue";

defineProps<{ title: string }>();
const modal = useTemplateRef("modal");
const close = () => modal.value?.close();
defineExpose({ close });
</script>

<template>
  <ModalDialog ref="modal" class="drawer" :label="title">
    <header class="row">
      <h2 class="grow clip">{{ title }}</h2>
      <IconButton :icon="X" :label="t.common.close" @click="close" />
    </header>
    <slot />
  </ModalDialog>
</template>

<style scoped>
.drawer[open] {
  display: flex;
  flex-direction: column;
  width: 480px;
  height: 100%;
  max-height: none;
  margin-left: auto;
  padding: 0;
  border-width: 0 0 0 1px;
  border-radius: 0;
}

header {
  padding: 9px 12px 9px 20px;
  border-bottom: 1px solid var(--line);
}

h2 {
  font-size: 15px;
}
</style>
