<script setup lang="ts">
import { t } from "@/i18n";
import { useListing } from "@/state/extensions";
import { attempt } from "@/state/toasts";
import { useInstalling } from "./installing";
import PluginCard from "./PluginCard.vue";
import ReviewDialog from "./ReviewDialog.vue";
import TabBody from "./TabBody.vue";

defineEmits<{ browse: [] }>();
const { found, problem } = useListing("list_plugins");
const { offer, consider } = useInstalling();

async function pick(): Promise<void> {
  const listing = await attempt("pick_plugin", {});
  if (listing) await consider(listing);
}
</script>

<template>
  <TabBody
    :about="t.extensions.pluginsAbout"
    :problem="problem"
    :place="found?.folder"
    :place-label="t.extensions.ownPlugins"
  >
    <template v-if="found">
      <PluginCard v-for="plugin in found.plugins" :key="plugin.name" :plugin="plugin" />
      <p v-if="!found.plugins.length">{{ t.extensions.noPlugins }}</p>
      <div class="row">
        <button class="button browse" :class="{ primary: !found.plugins.length }" @click="$emit('browse')">
          {{ t.extensions.browse }}
        </button>
        <button class="button from-file" @click="pick">{{ t.extensions.fromFile }}</button>
      </div>
    </template>
    <ReviewDialog v-if="offer" v-bind="offer" @close="offer = undefined" />
  </TabBody>
</template>
