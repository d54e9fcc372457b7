<script setup lang="ts">
import { Repeat } from "@lucide/vue";
import { shallowRef } from "vue";
import type { Candidate } from "@/bridge/protocol";
import { t } from "@/i18n";
import { inChat } from "@/state/chat";
import { attempt } from "@/state/toasts";
import RecipeForm from "./RecipeForm.vue";

const candidates = shallowRef<Candidate[]>();

async function open(): Promise<void> {
  candidates.value = await attempt("recipe_candidates", inChat());
}
</script>

<template>
  <button class="quiet hint save-as-recipe" @click="open"><Repeat />{{ t.recipes.saveAs }}</button>
  <RecipeForm v-if="candidates" :candidates="candidates" @close="candidates = undefined" />
</template>

<style scoped>
.save-as-recipe {
  margin: 6px 0 0 -6px;
  padding-inline: 6px;
}

svg {
  width: 14px;
}
</style>
