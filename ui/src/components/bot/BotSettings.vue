<script setup lang="ts">
import { computed, ref, shallowRef } from "vue";
import type { KeyState, Setup, Text } from "@/bridge/protocol";
import { call } from "@/bridge/python";
import { enterPassphrase, whereKeysGo } from "@/components/keys/passphrase";
import PassphraseField from "@/components/keys/PassphraseField.vue";
import SettingField from "@/components/settings/SettingField.vue";
import { say, t } from "@/i18n";
import { refreshBot } from "@/state/bot";
import { refreshSetup } from "@/state/setup";
import { attempt } from "@/state/toasts";
import BotModel from "./BotModel.vue";
import { change, changes, secrets, startAfresh, values } from "./form";
import SecretField from "./SecretField.vue";
import TextField from "./TextField.vue";

defineProps<{ setup: Setup }>();
const problem = shallowRef<Text>();
const keys = shallowRef<KeyState>();
const hasSaved = ref(false);
const isChanged = computed(() => Object.values({ ...changes.value, ...secrets }).some((one) => one !== undefined));
const apart = computed({ get: () => values.value.bot_groups_apart, set: (on) => change({ bot_groups_apart: on }) });
const limit = computed({ get: () => values.value.bot_history_limit, set: (to) => change({ bot_history_limit: to }) });

async function save(): Promise<void> {
  if (await enterPassphrase()) return;
  const typed = Object.fromEntries(Object.entries(secrets).filter(([, text]) => text !== undefined));
  const outcome = await call("save_bot_settings", { changes: changes.value, secrets: typed as Record<string, string> });
  problem.value = "problem" in outcome ? outcome.problem.text : undefined;
  hasSaved.value = !problem.value;
  await Promise.all([refreshSetup(), refreshBot()]);
  if (hasSaved.value) await startAfresh();
}

if (!isChanged.value) void startAfresh();
void attempt("key_state", { base_url: "" }).then((state) => (keys.value = state));
</script>

<template>
  <form class="bot-settings" @submit.prevent="save">
    <div class="scroller">
      <div class="column">
        <section>
          <h3>{{ t.bot.groups }}</h3>
          <TextField name="bot_chats" :label="t.bot.chats" :hint="t.bot.chatsHint" />
          <SettingField
            v-slot="field"
            name="bot_groups_apart"
            :label="t.bot.memory"
            :hint="apart ? t.bot.notSharing : t.bot.sharing"
          >
            <input v-bind="field" v-model="apart" type="checkbox" />
            <label :for="field.id">{{ t.bot.apart }}</label>
          </SettingField>
          <SettingField v-slot="field" name="bot_history_limit" :label="t.bot.messages">
            <input v-bind="field" v-model="limit" class="input limit" type="number" min="1" max="1000" required />
          </SettingField>
        </section>
        <section>
          <h3>{{ t.bot.channels.wps }}</h3>
          <TextField name="wps_app_id" :label="t.bot.appId" :hint="t.bot.wpsHint" />
          <template v-if="values.wps_app_id">
            <SecretField name="wps_secret" :label="t.bot.secret" />
            <TextField name="wps_url" :label="t.bot.server" />
            <SecretField name="wps_webhooks" :label="t.bot.webhooks" :hint="t.bot.webhooksHint" />
          </template>
        </section>
        <section>
          <h3>{{ t.bot.channels.matrix }}</h3>
          <TextField name="matrix_url" :label="t.bot.server" placeholder="https://matrix.example.com" />
          <template v-if="values.matrix_url">
            <TextField name="matrix_user" :label="t.bot.user" :hint="t.bot.userHint" />
            <SecretField name="matrix_secret" :label="values.matrix_user ? t.bot.password : t.bot.token" />
          </template>
        </section>
        <section><BotModel :setup="setup" /></section>
        <section v-if="setup.seal && setup.seal !== 'open'"><PassphraseField /></section>
      </div>
    </div>
    <footer>
      <div class="column row">
        <p v-if="problem" class="grow problem" role="alert">{{ say(problem) }}</p>
        <p v-else-if="hasSaved && !isChanged" class="grow hint" role="status">{{ t.bot.saved }}</p>
        <p v-else class="grow hint">{{ whereKeysGo(keys) }}</p>
        <button class="button primary save" :disabled="!isChanged">{{ t.common.save }}</button>
      </div>
    </footer>
  </form>
</template>

<style scoped>
form {
  --label-width: 120px;
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
}

.scroller {
  flex: 1;
  overflow-y: auto;
}

section {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 10px;
  padding-block: 16px;
}

section + section,
footer {
  border-top: 1px solid var(--line);
}

section :deep(h3) {
  font-size: 14px;
}

.limit {
  width: 96px;
}

footer {
  padding-block: 10px;
}
</style>
