<script setup lang="ts">
import { ref } from "vue";
import type { Setup } from "@/bridge/protocol";
import { say, t } from "@/i18n";
import { reviseExtensions, useListing } from "@/state/extensions";
import { saveSettings } from "@/state/setup";
import ExtensionCard from "./ExtensionCard.vue";
import { useInstalling } from "./installing";
import ReviewDialog from "./ReviewDialog.vue";
import TabBody from "./TabBody.vue";

const { setup } = defineProps<{ setup: Setup }>();
const { found, problem } = useListing("browse_catalogue");
const { offer, consider } = useInstalling();
const index = ref(setup.settings.plugin_index);

async function load(): Promise<void> {
  await saveSettings({ plugin_index: index.value });
  reviseExtensions();
}
</script>

<template>
  <TabBody :about="t.extensions.catalogueAbout" :problem="problem ?? found?.problem">
    <p v-if="!found && !problem" class="hint">{{ t.extensions.loading }}</p>
    <ExtensionCard
      v-for="listing in found?.listings"
      :key="listing.name"
      :name="say(listing.title)"
      :aside="listing.version"
      :state="listing.state === 'available' ? undefined : t.extensions.installed"
      tone="on"
    >
      <template #actions>
        <button
          :class="listing.state === 'installed' ? 'quiet' : 'button'"
          :data-plugin="listing.name"
          @click="consider(listing)"
        >
          {{
            {
              available: `${t.extensions.install}…`,
              outdated: `${t.extensions.update}…`,
              installed: t.extensions.source,
            }[listing.state]
          }}
        </button>
      </template>
      <p class="hint">{{ say(listing.description) }}</p>
    </ExtensionCard>
    <form v-if="!problem" class="row" @submit.prevent="load">
      <label class="row grow">
        <span class="label">{{ t.extensions.index }}</span>
        <input
          v-model="index"
          class="input"
          name="plugin_index"
          :placeholder="t.extensions.indexHint"
          :disabled="!!setup.sources.plugin_index"
          spellcheck="false"
        />
      </label>
      <button class="button">{{ t.extensions.load }}</button>
    </form>
    <ReviewDialog v-if="offer" v-bind="offer" @close="offer = undefined" />
  </TabBody>
</template>

<style scoped>
.label {
  flex: none;
}
</style>
