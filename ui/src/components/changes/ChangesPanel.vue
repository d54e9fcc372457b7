<script setup lang="ts">
import { Trash2 } from "@lucide/vue";
import { ref, shallowRef } from "vue";
import type { ChangeSummary } from "@/bridge/protocol";
import ConfirmDialog from "@/components/common/ConfirmDialog.vue";
import IconButton from "@/components/common/IconButton.vue";
import SideDrawer from "@/components/common/SideDrawer.vue";
import { say, t } from "@/i18n";
import { baseName, dateTime, size } from "@/i18n/format";
import { forget, useHistory } from "@/state/changes";
import { inChat } from "@/state/chat";
import { attempt } from "@/state/toasts";
import ChangeCard from "./ChangeCard.vue";

const PAGE = 20;

defineProps<{ workspace: string }>();
const most = ref(PAGE);
const history = useHistory(() => attempt("list_changes", { ...inChat(), most: most.value }));
const doomed = shallowRef<ChangeSummary>();
</script>

<template>
  <SideDrawer class="changes" :title="t.changes.changesIn(baseName(workspace))">
    <div v-if="history" class="list">
      <p v-for="warning in history.warnings" :key="warning.en" class="problem">{{ say(warning) }}</p>
      <p v-if="!history.changes.length" class="hint">{{ t.changes.noChanges }}</p>
      <article v-for="change in history.changes" :key="change.id">
        <div class="row">
          <h3 class="grow clip" :title="change.title">{{ change.title }}</h3>
          <time class="hint">{{ dateTime(change.made) }}</time>
          <IconButton class="forget" :icon="Trash2" :label="t.changes.forget" @click="doomed = change" />
        </div>
        <ChangeCard :change="change" />
      </article>
      <button v-if="history.has_more" class="button" @click="most += PAGE">{{ t.chats.showMore }}</button>
    </div>
    <footer v-if="history" class="row hint">
      <span class="grow">{{ t.changes.storeUse(size(history.used_bytes), size(history.quota_bytes)) }}</span>
      <meter :value="history.used_bytes" :max="history.quota_bytes" :aria-label="t.settings.undo_megabytes" />
    </footer>
    <ConfirmDialog
      v-if="doomed"
      is-destructive
      :title="t.changes.forgetChange"
      :action="t.changes.forget"
      @confirm="forget(doomed.id)"
      @close="doomed = undefined"
    >
      <p>{{ t.changes.forgetChangeHint(doomed.title) }}</p>
    </ConfirmDialog>
  </SideDrawer>
</template>

<style scoped>
.list {
  display: grid;
  flex: 1;
  grid-template-columns: minmax(0, 1fr);
  align-content: start;
  gap: 14px;
  padding: 14px 20px;
  overflow-y: auto;
}

h3 {
  font-size: 13px;
  font-weight: 500;
}

time {
  white-space: nowrap;
}

footer {
  padding: 10px 20px;
  border-top: 1px solid var(--line);
}

meter {
  width: 120px;
}
</style>
