<script setup lang="ts">
import { Trash2 } from "@lucide/vue";
import { ref } from "vue";
import ConfirmDialog from "@/components/common/ConfirmDialog.vue";
import IconButton from "@/components/common/IconButton.vue";
import { t } from "@/i18n";

defineProps<{ name: string; consequence: string }>();
defineEmits<{ remove: [] }>();
const isAsking = ref(false);
</script>

<template>
  <IconButton class="remove" :icon="Trash2" :label="t.extensions.remove" @click="isAsking = true" />
  <ConfirmDialog
    v-if="isAsking"
    :title="t.extensions.confirmRemoval(name)"
    :action="t.extensions.remove"
    is-destructive
    @confirm="$emit('remove')"
    @close="isAsking = false"
  >
    <p>{{ consequence }}</p>
  </ConfirmDialog>
</template>
