<script setup lang="ts">
import { ref, shallowRef, useTemplateRef } from "vue";
import type { Candidate, Text } from "@/bridge/protocol";
import { call } from "@/bridge/python";
import ModalDialog from "@/components/common/ModalDialog.vue";
import { say, t } from "@/i18n";
import { inChat } from "@/state/chat";
import { announce } from "@/state/toasts";

const { candidates } = defineProps<{ candidates: Candidate[] }>();
const modal = useTemplateRef("modal");
const name = ref("");
const chosen = ref(candidates.filter((each) => each.is_chosen).map((each) => each.entry_id));
const problem = shallowRef<Text>();
const isSaving = ref(false);

async function save(): Promise<void> {
  isSaving.value = true;
  const outcome = await call("save_recipe", { ...inChat(), name: name.value, entry_ids: chosen.value });
  isSaving.value = false;
  if ("problem" in outcome) problem.value = outcome.problem.text;
  if (!("value" in outcome)) return;
  announce(t.value.recipes.saved(outcome.value));
  modal.value?.close();
}
</script>

<template>
  <ModalDialog ref="modal" class="recipe-form" :label="t.recipes.saveAs">
    <form @submit.prevent="save">
      <div>
        <h2>{{ t.recipes.saveAs }}</h2>
        <p class="hint">{{ t.recipes.about }}</p>
      </div>
      <label class="field">{{ t.recipes.name }}<input v-model="name" class="input" autofocus /></label>
      <fieldset class="field">
        <legend>{{ t.recipes.steps }}</legend>
        <label v-for="each in candidates" :key="each.entry_id" class="step">
          <input v-model="chosen" type="checkbox" :value="each.entry_id" :disabled="!each.is_repeatable" />
          <span>{{ say(each.summary) }}</span>
          <span v-if="each.caution" class="hint caution">{{ say(each.caution) }}</span>
        </label>
      </fieldset>
      <p v-if="problem" class="problem" role="alert">{{ say(problem) }}</p>
      <div class="row">
        <button type="button" class="button" @click="modal?.close()">{{ t.common.cancel }}</button>
        <button class="button primary" :disabled="isSaving || !name.trim() || !chosen.length">
          {{ t.recipes.save }}
        </button>
      </div>
    </form>
  </ModalDialog>
</template>

<style scoped>
.recipe-form {
  width: 480px;
  margin: auto;
  padding: 20px;
  overflow-wrap: anywhere;
}

form,
.field {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 14px;
}

.field {
  gap: 6px;
  margin: 0;
  padding: 0;
  border: 0;
}

h2 {
  font-size: 16px;
}

legend {
  margin-bottom: 6px;
  padding: 0;
}

.step {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  column-gap: 8px;
  font-size: 13px;
}

.step input {
  margin: 2px 0 0;
}

.caution {
  grid-column: 2;
  color: var(--caution);
}

.row {
  justify-content: end;
}
</style>
