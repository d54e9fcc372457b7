<script setup lang="ts">
import { onMounted, shallowRef } from "vue";
import type { SentBody } from "@/bridge/protocol";
import CopyButton from "@/components/common/CopyButton.vue";
import { t } from "@/i18n";
import { inChat } from "@/state/chat";
import { attempt } from "@/state/toasts";
import MaskedText from "./MaskedText.vue";

const { requestId } = defineProps<{ requestId: number }>();
const body = shallowRef<SentBody>();

onMounted(async () => (body.value = await attempt("sent_body", { ...inChat(), request_id: requestId })));
</script>

<template>
  <template v-if="body">
    <details v-for="(message, index) in body.messages" :key="index" :open="message.role !== 'system'">
      <summary class="hint">{{ t.privacy.roles[message.role] }}</summary>
      <MaskedText :text="message.text" />
    </details>
    <details class="whole">
      <summary class="hint">{{ t.privacy.whole }}</summary>
      <CopyButton class="copy" :text="body.whole" />
      <div class="text verbatim" tabindex="0">{{ body.whole }}</div>
    </details>
  </template>
</template>

<style scoped>
details {
  position: relative;
}

summary {
  cursor: pointer;
}

.text {
  max-height: 280px;
  margin-top: 2px;
  padding: 6px 10px;
}

.copy {
  position: absolute;
  top: 26px;
  right: 14px;
}
</style>
