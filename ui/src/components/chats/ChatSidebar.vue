<script setup lang="ts">
import { Puzzle, Search, Settings, Sparkles, SquarePen, Users } from "@lucide/vue";
import { computed, nextTick, ref, useTemplateRef } from "vue";
import HealthDot from "@/components/bot/HealthDot.vue";
import { t } from "@/i18n";
import { newAssistantChat } from "@/state/assistant";
import { health } from "@/state/bot";
import { chat } from "@/state/chat";
import { newChat, query, summaries } from "@/state/chatList";
import { openPage } from "@/state/pages";
import { isSettingsOpen, setup } from "@/state/setup";
import ChatRow from "./ChatRow.vue";
import { byAge } from "./byAge";

const PAGE = 80;

const emit = defineEmits<{ new: [] }>();
const searchBox = useTemplateRef("searchBox");
const shown = ref(PAGE);
const groups = computed(() => byAge(summaries.value.slice(0, shown.value), new Date()));

async function startChat(start: () => Promise<unknown>): Promise<void> {
  await start();
  emit("new");
}

defineExpose({ search: () => nextTick(() => searchBox.value?.select()) });
</script>

<template>
  <nav :aria-label="t.chats.chats">
    <button class="quiet new" title="Ctrl+N" @click="startChat(newChat)"><SquarePen />{{ t.chats.newChat }}</button>
    <button v-if="setup?.settings.assistant_workspace" class="quiet at-home" @click="startChat(newAssistantChat)">
      <Sparkles />{{ t.assistant.newChat }}
    </button>
    <label class="search">
      <Search />
      <input
        ref="searchBox"
        v-model="query"
        class="input"
        type="search"
        :placeholder="t.chats.searchChats"
        title="Ctrl+K"
      />
    </label>
    <div class="list">
      <section v-for="[age, members] in groups" :key="age">
        <h2 class="hint">{{ t.chats[age] }}</h2>
        <ChatRow
          v-for="summary in members"
          :key="summary.id"
          :summary="summary"
          :is-open="summary.id === chat?.id && openPage === 'chat'"
        />
      </section>
      <p v-if="!summaries.length" class="hint">{{ query ? t.chats.noMatches : t.chats.noChats }}</p>
      <button v-if="summaries.length > shown" class="quiet hint" @click="shown += PAGE">{{ t.chats.showMore }}</button>
    </div>
    <button class="quiet groups" :aria-current="openPage === 'groups'" @click="openPage = 'groups'">
      <Users /><span class="grow">{{ t.bot.title }}</span
      ><HealthDot v-if="health" :state="health" />
    </button>
    <button class="quiet open-extensions" :aria-current="openPage === 'extensions'" @click="openPage = 'extensions'">
      <Puzzle />{{ t.extensions.title }}
    </button>
    <button class="quiet settings" title="Ctrl+," @click="isSettingsOpen = true">
      <Settings />{{ t.settings.settings }}
    </button>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  flex: none;
  flex-direction: column;
  gap: 6px;
  width: 248px;
  padding: 8px;
  border-right: 1px solid var(--line);
  background: var(--panel);
}

.new,
.at-home,
.groups,
.open-extensions,
.settings {
  flex: none;
  gap: 8px;
}

.new {
  font-weight: 500;
}

.at-home,
.open-extensions,
.settings {
  margin-top: -6px;
}

.quiet[aria-current="true"] {
  background: var(--selected);
}

.search {
  position: relative;
}

.search svg {
  position: absolute;
  top: 7px;
  left: 10px;
  color: var(--muted);
}

.search input {
  padding-left: 33px;
  border-color: var(--line);
}

.list {
  flex: 1;
  overflow-y: auto;
}

h2,
p {
  padding: 12px 10px 4px;
}

h2 {
  font-weight: 500;
}
</style>
