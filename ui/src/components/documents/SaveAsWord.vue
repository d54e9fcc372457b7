<script setup lang="ts">
import { FileDown } from "@lucide/vue";
import IconButton from "@/components/common/IconButton.vue";
import { t } from "@/i18n";
import { inChat } from "@/state/chat";
import { announce, attempt } from "@/state/toasts";

const { entryId } = defineProps<{ entryId: string }>();

async function save(): Promise<void> {
  const path = await attempt("save_reply", { ...inChat(), entry_id: entryId });
  if (path) announce(t.value.chats.savedTo(path));
}
</script>

<template>
  <IconButton :icon="FileDown" :label="t.conversation.saveAsWord" @click="save" />
</template>
