<script setup lang="ts">
import { LoaderCircle } from "@lucide/vue";
import { computed, onUnmounted, ref } from "vue";
import ProgressBar from "@/components/common/ProgressBar.vue";
import { say, t } from "@/i18n";
import { stop } from "@/state/chat";
import type { Item, Turn } from "@/state/conversation";

const NOTICEABLE_SECONDS = 3;

const { turn, last } = defineProps<{ turn: Turn; last?: Item }>();
const now = ref(Date.now());
const clock = setInterval(() => (now.value = Date.now()), 1000);
onUnmounted(() => clearInterval(clock));

const silence = computed(() => Math.max(0, Math.floor((now.value - turn.heardAt) / 1000)));
const label = computed(() => {
  if (turn.isStopping) return t.value.conversation.stopping;
  if (turn.waitingOn?.type === "status") return say(turn.waitingOn.text);
  if (turn.waitingOn?.type === "approval_required" || turn.waitingOn?.type === "password_required") return "";
  if (last?.entry.kind === "tool" && last.entry.state === "running") return "";
  if (last?.entry.kind !== "reply" || silence.value >= NOTICEABLE_SECONDS) return t.value.conversation.waiting;
  return last.tail || last.blocks.length ? "" : t.value.chats.working;
});
</script>

<template>
  <ProgressBar v-if="turn.waitingOn?.type === 'progress'" class="bar" :progress="turn.waitingOn" @cancel="stop" />
  <p v-else-if="label" class="status row" role="status">
    <LoaderCircle class="spinning" />{{ label }}
    <span v-if="silence >= NOTICEABLE_SECONDS" aria-hidden="true">· {{ t.conversation.seconds(silence) }}</span>
  </p>
</template>

<style scoped>
.bar {
  margin: 2px 0 0 22px;
}

.status {
  padding-block: 3px;
  color: var(--muted);
  font-size: 13px;
}

.status svg {
  width: 14px;
}
</style>
