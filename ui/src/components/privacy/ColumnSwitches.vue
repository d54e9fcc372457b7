<script setup lang="ts">
import { computed, shallowRef, watch } from "vue";
import type { PrivateColumn, PrivateColumns, Setup } from "@/bridge/protocol";
import { say, t } from "@/i18n";
import { inChat } from "@/state/chat";
import { saveSettings } from "@/state/setup";
import { attempt } from "@/state/toasts";

type Setting = "private_columns" | "sent_columns";

const SEPARATOR = /[,，、;；\n]/g;

const { setup } = defineProps<{ setup: Setup }>();
const listed = shallowRef<PrivateColumns>();
const lock = computed(() => setup.sources.private_columns ?? setup.sources.sent_columns);

watch(
  () => [setup.settings.private_columns, setup.settings.sent_columns].join("\n"),
  async () => (listed.value = await attempt("list_private_columns", inChat())),
  { immediate: true },
);

/** A click takes back the choices that apply to the column, and adds one where its default is not what is wanted. */
function changesFor(column: PrivateColumn): Partial<Record<Setting, string>> {
  const changes: Partial<Record<Setting, string>> = {};
  const wanted = column.is_sent ? "private_columns" : "sent_columns";
  for (const name of ["private_columns", "sent_columns"] as const) {
    const now = setup.settings[name].split(SEPARATOR).map((each) => each.trim());
    const kept = now.filter((each) => !column.choices.includes(each));
    const isAdded = name === wanted && column.is_sent === column.is_sent_by_default;
    if (isAdded) kept.push(column.heading.replace(SEPARATOR, " "));
    if (isAdded || kept.length < now.length) changes[name] = kept.filter(Boolean).join(", ");
  }
  return changes;
}

const isLocked = (column: PrivateColumn) => Object.keys(changesFor(column)).some((name) => name in setup.sources);
</script>

<template>
  <section>
    <h3>{{ t.privacy.columns }}</h3>
    <p class="hint">
      {{ !listed ? t.privacy.looking : listed.tables.length ? t.privacy.columnsHint : t.privacy.noColumns }}
    </p>
    <p v-if="lock" class="hint">{{ t.settings.setBy(say(lock)) }}</p>
    <details v-for="(table, place) in listed?.tables" :key="table.names[0]" class="columns" :open="place === 0">
      <summary>
        {{ table.names[0] }}
        <span class="hint">{{ t.privacy.alike(table.names.length - 1) }}</span>
      </summary>
      <label v-for="column in table.columns" :key="column.heading" class="row">
        <span class="clip heading">{{ column.heading }}</span>
        <span class="clip hint">{{ t.privacy.reasons[column.reason] }}</span>
        <span class="state" :class="{ masked: !column.is_sent }">
          {{ column.is_sent ? t.privacy.isSent : t.privacy.isMasked }}
        </span>
        <input
          type="checkbox"
          role="switch"
          :checked="column.is_sent"
          :disabled="isLocked(column)"
          @click.prevent="saveSettings(changesFor(column))"
        />
      </label>
    </details>
    <p v-if="listed && !listed.is_complete" class="hint">{{ t.privacy.notAllTables }}</p>
  </section>
</template>

<style scoped>
summary {
  padding-block: 4px;
  font-weight: 500;
  cursor: pointer;
  overflow-wrap: anywhere;
}

label {
  height: 30px;
  margin-inline-start: 14px;
  border-top: 1px solid var(--line);
}

.heading {
  flex: 0 0 32%;
}

.state {
  flex: none;
  margin-inline-start: auto;
  font-size: 13px;
}

.masked {
  color: var(--good);
}

input[role="switch"] {
  width: 30px;
  height: 18px;
  margin: 0;
  border-radius: 9px;
  appearance: none;
  background: radial-gradient(circle, var(--raised) 6px, transparent 7px) left / 18px no-repeat var(--line-strong);
  cursor: pointer;
}

input[role="switch"]:checked {
  background-color: var(--accent);
  background-position: right;
}
</style>
