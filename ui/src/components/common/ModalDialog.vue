<script setup lang="ts">
import { onMounted, useTemplateRef } from "vue";
import { toast } from "@/state/toasts";

defineProps<{ label: string }>();
defineEmits<{ close: [] }>();

const dialog = useTemplateRef("dialog");
onMounted(() => {
  toast.value = undefined; // It would lie half hidden, and could not be closed.
  dialog.value?.showModal();
});

/** Closing it natively gives the focus back to where it was. */
defineExpose({ close: () => dialog.value?.close() });
</script>

<template>
  <dialog ref="dialog" class="floating" :aria-label="label" @close="$emit('close')"><slot /></dialog>
</template>

<style scoped>
dialog::backdrop {
  background: rgb(0 0 0 / 30%);
}
</style>
