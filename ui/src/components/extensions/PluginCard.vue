<script setup lang="ts">
import { computed, shallowRef } from "vue";
import type { PluginStatus, Review } from "@/bridge/protocol";
import { call } from "@/bridge/python";
import { t } from "@/i18n";
import { attempt } from "@/state/toasts";
import ExtensionCard from "./ExtensionCard.vue";
import ToolList from "./ToolList.vue";
import RemoveButton from "./RemoveButton.vue";
import ReviewDialog from "./ReviewDialog.vue";

const { plugin } = defineProps<{ plugin: PluginStatus }>();
const review = shallowRef<Review>();
const named = computed(() => ({ name: plugin.name }));
const botParts = computed(() => [...(plugin.manifest?.commands ?? []), ...(plugin.manifest?.channels ?? [])]);

const look = async () => (review.value = await attempt("review_plugin", named.value));
const allow = () => call("allow_plugin", { ...named.value, sha256: review.value?.sha256 ?? "" });
</script>

<template>
  <ExtensionCard
    :name="plugin.name"
    :aside="plugin.version"
    :state="t.extensions.states[plugin.state]"
    :tone="plugin.state"
    :problem="plugin.problem"
  >
    <template #actions>
      <button v-if="plugin.state === 'on'" class="quiet look" @click="look">{{ t.extensions.source }}</button>
      <button v-else class="button look" @click="look">
        {{ plugin.state === "off" ? `${t.extensions.turnOn}…` : t.extensions.review }}
      </button>
      <button v-if="plugin.state !== 'off'" class="button switch" @click="attempt('turn_plugin_off', named)">
        {{ t.extensions.turnOff }}
      </button>
      <RemoveButton
        v-if="plugin.is_removable"
        :name="plugin.name"
        :consequence="t.extensions.pluginRemoval"
        @remove="attempt('remove_plugin', named)"
      />
    </template>
    <ToolList v-if="plugin.manifest" :tools="plugin.manifest.tools" />
    <p v-else class="hint">{{ t.extensions.notSeen }}</p>
    <p v-if="botParts.length" class="hint">{{ t.extensions.forTheBot(botParts.join(", ")) }}</p>
    <label v-if="plugin.state === 'on' && plugin.manifest?.tools.length" class="row asks">
      <input
        type="checkbox"
        :checked="plugin.asks"
        @change="attempt('set_plugin_asks', { ...named, asks: !plugin.asks })"
      />{{ t.extensions.asks }}
    </label>
    <ReviewDialog
      v-if="review"
      :review="review"
      :action="plugin.state === 'on' ? undefined : t.extensions.allow"
      :accept="allow"
      @close="review = undefined"
    />
  </ExtensionCard>
</template>

<style scoped>
.asks {
  justify-self: start;
  margin-top: 4px;
  font-size: 13px;
}
</style>
