<script setup lang="ts">
import { computed } from "vue";
import TurnChanges from "@/components/changes/TurnChanges.vue";
import { say, t } from "@/i18n";
import type { Item } from "@/state/conversation";
import NoticeLine from "./NoticeLine.vue";
import ReplyBubble from "./ReplyBubble.vue";
import RoleRun from "./RoleRun.vue";
import ToolLine from "./ToolLine.vue";
import UserBubble from "./UserBubble.vue";

const { previous } = defineProps<{ item: Item; previous?: Item; isLast: boolean }>();
const followsSaving = computed(() => previous?.entry.kind === "interview" && previous.entry.stage === "saved");
</script>

<template>
  <template v-if="item.entry.kind === 'user'">
    <UserBubble v-if="!item.entry.is_trigger" :message="item.entry" />
  </template>
  <ReplyBubble v-else-if="item.entry.kind === 'reply'" :reply="item.entry" :item="item" :is-last="isLast" />
  <RoleRun v-else-if="item.entry.kind === 'tool' && item.entry.name === 'delegate'" :run="item.entry" />
  <ToolLine v-else-if="item.entry.kind === 'tool'" :run="item.entry" />
  <NoticeLine v-else-if="item.entry.kind === 'notice'" :notice="item.entry" :is-last="isLast" />
  <TurnChanges v-else-if="item.entry.kind === 'changes'" :entry="item.entry" :is-saved="followsSaving" />
  <p v-else-if="item.entry.kind === 'cleared'" class="cleared divider row hint">{{ t.header.contextCleared }}</p>
  <p v-else-if="item.entry.stage !== 'saved'" class="divider row hint">{{ say(item.entry.text) }}</p>
</template>

<style scoped>
.divider {
  gap: 12px;
  margin-block: 16px;
}

.divider::before,
.divider::after {
  flex: 1;
  border-top: 1px solid var(--line);
  content: "";
}
</style>
