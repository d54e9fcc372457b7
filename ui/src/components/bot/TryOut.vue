<script setup lang="ts">
import { LoaderCircle } from "@lucide/vue";
import { ref, shallowRef } from "vue";
import type { Text } from "@/bridge/protocol";
import { call } from "@/bridge/python";
import { say, t } from "@/i18n";

const [chat_id, user_id, text] = [ref("12345"), ref("67890"), ref("")];
const isWaiting = ref(false);
const reply = ref("");
const problem = shallowRef<Text>();

async function send(): Promise<void> {
  const message = { text: text.value, chat_id: chat_id.value, user_id: user_id.value };
  [isWaiting.value, reply.value, problem.value, text.value] = [true, "", undefined, ""];
  const outcome = await call("try_out", message);
  isWaiting.value = false;
  if ("problem" in outcome) [problem.value, text.value] = [outcome.problem.text, text.value || message.text];
  // The answer to a command, or an apology, has no place in the history.
  if ("value" in outcome && !outcome.value.is_kept) reply.value = outcome.value.text;
}
</script>

<template>
  <form class="try-out column" @submit.prevent="send">
    <p v-if="problem" class="problem" role="alert">{{ say(problem) }}</p>
    <p v-else-if="reply" role="status">
      <b>{{ t.bot.bot }}</b> {{ reply }}
    </p>
    <div class="row hint">
      <label class="row">{{ t.bot.tryIn }}<input v-model.trim="chat_id" name="chat_id" class="input" required /></label>
      <label class="row">{{ t.bot.tryAs }}<input v-model.trim="user_id" name="user_id" class="input" required /></label>
      <LoaderCircle v-if="isWaiting" class="spinning" :aria-label="t.chats.working" />
    </div>
    <div class="row">
      <input v-model="text" name="text" class="input" :placeholder="t.bot.tryText" :aria-label="t.bot.tryText" />
      <button class="button primary" :disabled="isWaiting || !text.trim()">{{ t.composer.send }}</button>
    </div>
  </form>
</template>

<style scoped>
form {
  display: grid;
  gap: 8px;
  padding-block: 12px 16px;
}

label {
  white-space: nowrap;
}

label .input {
  width: 120px;
  color: var(--ink);
}
</style>
