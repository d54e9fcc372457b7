<script setup lang="ts">
import { shallowRef, useTemplateRef } from "vue";
import type { RecipeSummary } from "@/bridge/protocol";
import SideDrawer from "@/components/common/SideDrawer.vue";
import { t } from "@/i18n";
import { attempt } from "@/state/toasts";
import RecipeCard from "./RecipeCard.vue";

const drawer = useTemplateRef("drawer");
const recipes = shallowRef<RecipeSummary[]>();

async function refresh(): Promise<void> {
  recipes.value = await attempt("list_recipes", {});
}

void refresh();
</script>

<template>
  <SideDrawer ref="drawer" class="recipes" :title="t.recipes.title">
    <div class="list">
      <p v-if="recipes?.length === 0" class="hint">{{ t.recipes.none }}</p>
      <RecipeCard
        v-for="each in recipes"
        :key="each.name"
        :recipe="each"
        @started="drawer?.close()"
        @removed="refresh"
      />
    </div>
  </SideDrawer>
</template>

<style scoped>
.list {
  padding-inline: 20px;
  overflow-y: auto;
}

.list > p {
  margin-top: 16px;
}
</style>
