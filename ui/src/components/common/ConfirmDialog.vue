<script setup lang="ts">
import { useTemplateRef } from "vue";
import { t } from "@/i18n";
import ModalDialog from "./ModalDialog.vue";

defineProps<{ title: string; action: string; isDestructive?: boolean }>();
const emit = defineEmits<{ confirm: []; close: [] }>();
const modal = useTemplateRef("modal");

function confirm(): void {
  emit("confirm");
  modal.value?.close();
}
</script>

<template>
  <ModalDialog ref="modal" class="confirm" :label="title" @close="emit('close')">
    <h2>{{ title }}</h2>
    <slot />
    <div class="row">
      <button class="button" :autofocus="isDestructive" @click="modal?.close()">{{ t.common.cancel }}</button>
      <button
        class="button"
        :class="isDestructive ? 'destructive' : 'primary'"
        :autofocus="!isDestructive"
        @click="confirm"
      >
        {{ action }}
      </button>
    </div>
  </ModalDialog>
</template>

<style scoped>
.confirm[open] {
  display: grid;
  gap: 12px;
  width: 440px;
  margin: auto;
  padding: 20px;
  overflow-wrap: anywhere;
}

h2 {
  font-size: 16px;
}

.row {
  justify-content: end;
  margin-top: 4px;
}
</style>
