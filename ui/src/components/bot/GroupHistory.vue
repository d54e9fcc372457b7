<script setup lang="ts">
import { useTemplateRef } from "vue";
import type { GroupMessage, Settings } from "@/bridge/protocol";
import { useFollowing } from "@/components/conversation/following";
import { t } from "@/i18n";
import { attempt } from "@/state/toasts";

defineProps<{ messages: GroupMessage[]; settings: Settings }>();
const { onScroll, onWheel } = useFollowing(useTemplateRef("scroller"));

const timeOf = (message: GroupMessage) => new Date(message.timestamp * 1000).toLocaleTimeString("en-GB");
/** Every second one is a mentioned user's id. */
const partsOf = (message: GroupMessage) => message.content.split(/<at user_id="([^"]+)"><\/at>/);
</script>

<template>
  <div ref="scroller" class="scroller" @scroll="onScroll" @wheel.passive="onWheel">
    <div class="column" role="log">
      <div v-if="!messages.length" class="empty">
        <h2>{{ t.bot.emptyTitle }}</h2>
        <p class="hint">{{ t.bot.empty }}</p>
      </div>
      <div v-else class="row kept">
        <span class="grow hint">{{ t.bot.kept(settings.bot_history_limit, settings.bot_groups_apart) }}</span>
        <button class="button clear" @click="attempt('clear_bot_history', {})">{{ t.bot.clear }}</button>
      </div>
      <article v-for="(message, at) in messages" :key="at" class="group-message" :class="message.role">
        <div class="row hint">
          <b class="clip">{{ message.role === "user" ? message.user_id : t.bot.bot }}</b>
          <span class="clip">#{{ message.chat_id }}</span>
          <time>{{ timeOf(message) }}</time>
        </div>
        <p>
          <template v-for="(part, index) in partsOf(message)" :key="index">
            <span v-if="index % 2" class="mention">@{{ part.replace(/^@/, "") }}</span>
            <template v-else>{{ part }}</template>
          </template>
        </p>
      </article>
    </div>
  </div>
</template>

<style scoped>
.scroller {
  flex: 1;
  overflow-y: auto;
}

.empty {
  display: grid;
  gap: 6px;
  padding-top: 20vh;
  text-align: center;
}

h2 {
  font-size: 17px;
}

.kept {
  padding-block: 12px;
}

.group-message {
  margin-bottom: 12px;
  padding-left: 12px;
  border-left: 2px solid var(--line);
}

.assistant {
  border-color: var(--accent);
}

b {
  color: var(--ink);
  font-weight: 600;
}

p {
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}

.mention {
  padding-inline: 3px;
  border-radius: 4px;
  background: var(--accent-wash);
  color: var(--accent);
}
</style>
