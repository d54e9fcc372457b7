<script setup lang="ts">
import { LockKeyhole } from "@lucide/vue";
import { ref } from "vue";
import ConfirmDialog from "@/components/common/ConfirmDialog.vue";
import { say, t } from "@/i18n";
import { refreshSetup } from "@/state/setup";
import { attempt } from "@/state/toasts";
import { refusal } from "./passphrase";
import PassphraseInput from "./PassphraseInput.vue";

const isGivingUp = ref(false);
const startOver = () => attempt("give_up_passphrase", {}).then(refreshSetup);
</script>

<template>
  <div class="locked row">
    <LockKeyhole />
    <span v-if="refusal" class="grow problem" role="alert">{{ say(refusal.text) }}</span>
    <span v-else class="grow">{{ t.keys.isLocked }}</span>
    <div class="row">
      <PassphraseInput />
      <button class="quiet hint" @click="isGivingUp = true">{{ t.keys.forgotten }}</button>
    </div>
    <ConfirmDialog
      v-if="isGivingUp"
      :title="t.keys.startOverTitle"
      :action="t.keys.startOver"
      is-destructive
      @confirm="startOver"
      @close="isGivingUp = false"
    >
      <p>{{ t.keys.startOverHint }}</p>
    </ConfirmDialog>
  </div>
</template>

<style scoped>
.locked {
  flex-wrap: wrap;
  padding: 8px 10px 8px 16px;
  border-bottom: 1px solid var(--line);
  background: var(--panel);
}

.grow {
  flex-basis: 200px;
}

.locked :deep(.input) {
  width: 150px;
}
</style>
