<script setup lang="ts">
import { Check, Circle, UserRound } from "@lucide/vue";
import { computed, ref, useTemplateRef } from "vue";
import PopupMenu from "@/components/common/PopupMenu.vue";
import { say, t } from "@/i18n";
import type { Conversation } from "@/state/conversation";
import { reviseExtensions, useListing } from "@/state/extensions";
import { attempt } from "@/state/toasts";

const { conversation } = defineProps<{ conversation: Conversation }>();
const { found } = useListing("list_roles");
const anchor = useTemplateRef("anchor");
const isOpen = ref(false);

const choices = computed(() => {
  const usable = found.value?.roles.filter((role) => !role.problem) ?? [];
  return new Map([["", t.value.extensions.noRole], ...usable.map((role) => [role.name, say(role.title)] as const)]);
});
const items = computed(() =>
  [...choices.value].map(([name, label]) => ({
    icon: name === conversation.state.role ? Check : Circle,
    label,
    run: () => choose(name),
  })),
);

function open(): void {
  reviseExtensions();
  isOpen.value = true;
}

async function choose(name: string): Promise<void> {
  const { id, state } = conversation;
  if ((await attempt("set_role", { chat_id: id, name })) !== undefined) state.role = name;
}
</script>

<template>
  <button ref="anchor" class="quiet role" :title="t.extensions.pickRole" aria-haspopup="menu" @click="open">
    <UserRound /><span class="clip">{{ choices.get(conversation.state.role) ?? conversation.state.role }}</span>
  </button>
  <PopupMenu v-if="isOpen && anchor" :anchor="anchor" :items="items" @close="isOpen = false" />
</template>

<style scoped>
.role {
  min-width: 0;
}

.role svg {
  color: var(--muted);
}

.menu :deep(.lucide-circle) {
  visibility: hidden;
}
</style>
