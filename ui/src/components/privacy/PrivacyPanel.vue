<script setup lang="ts">
import { Send } from "@lucide/vue";
import { computed, shallowRef, watch } from "vue";
import type { SentRequest, Setup } from "@/bridge/protocol";
import SideDrawer from "@/components/common/SideDrawer.vue";
import FoldedLine from "@/components/conversation/FoldedLine.vue";
import { say, t } from "@/i18n";
import { dateTime, size } from "@/i18n/format";
import { chat, inChat, turn } from "@/state/chat";
import { isOffline, saveSettings } from "@/state/setup";
import { attempt } from "@/state/toasts";
import ColumnSwitches from "./ColumnSwitches.vue";
import RequestBody from "./RequestBody.vue";

const { setup } = defineProps<{ setup: Setup }>();
const requests = shallowRef<SentRequest[]>();
const isOn = computed(() => setup.settings.private_mode);
const source = computed(() => setup.sources.private_mode);

watch(
  () => [chat.value?.id, chat.value?.items.length, turn.value],
  async () => (requests.value = (await attempt("list_sent", inChat()))?.toReversed()),
  { immediate: true },
);
</script>

<template>
  <SideDrawer class="privacy" :title="t.privacy.title">
    <div class="sections">
      <section>
        <label class="row">
          <input type="checkbox" :checked="isOn" :disabled="!!source" @change="saveSettings({ private_mode: !isOn })" />
          {{ t.privacy.switch }}
        </label>
        <p v-if="source" class="hint">{{ t.settings.setBy(say(source)) }}</p>
        <p v-if="turn" class="problem">{{ t.privacy.later }}</p>
        <p class="hint">{{ isOffline ? t.privacy.offline : t.privacy.limits }}</p>
      </section>
      <ColumnSwitches v-if="isOn" :setup="setup" />
      <section v-if="requests" class="sent">
        <h3>{{ t.privacy.sent }}</h3>
        <p v-if="!requests.length" class="hint">{{ t.privacy.noneSent }}</p>
        <div>
          <FoldedLine
            v-for="(request, age) in requests"
            :key="request.id"
            :icon="Send"
            :label="
              [
                t.privacy.request(requests.length - age),
                dateTime(request.sent),
                request.host,
                size(request.bytes),
              ].join(' · ')
            "
            :opens-itself="age === 0"
          >
            <RequestBody :request-id="request.id" />
          </FoldedLine>
        </div>
      </section>
    </div>
  </SideDrawer>
</template>

<style scoped>
.privacy.privacy[open] {
  width: 620px;
}

.sections {
  padding-inline: 20px;
  overflow-y: auto;
}

section {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 6px;
  padding-block: 14px;
}

section + section {
  border-top: 1px solid var(--line);
}

.sections :deep(h3) {
  font-size: 14px;
}
</style>
