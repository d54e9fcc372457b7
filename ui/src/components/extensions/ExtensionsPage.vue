<script setup lang="ts">
import { onUnmounted, ref } from "vue";
import type { Setup } from "@/bridge/protocol";
import TabList from "@/components/common/TabList.vue";
import PageHeader from "@/components/header/PageHeader.vue";
import { t } from "@/i18n";
import { reviseExtensions } from "@/state/extensions";
import CatalogueTab from "./CatalogueTab.vue";
import PluginsTab from "./PluginsTab.vue";
import RolesTab from "./RolesTab.vue";
import ServersTab from "./ServersTab.vue";

defineProps<{ setup: Setup }>();
const tab = ref<keyof typeof t.value.extensions.tabs>("plugins");

// Their files are edited in other programs.
addEventListener("focus", reviseExtensions);
onUnmounted(() => removeEventListener("focus", reviseExtensions));
</script>

<template>
  <main class="extensions">
    <PageHeader :title="t.extensions.title" />
    <TabList v-model="tab" :tabs="t.extensions.tabs" />
    <PluginsTab v-if="tab === 'plugins'" @browse="tab = 'catalogue'" />
    <CatalogueTab v-else-if="tab === 'catalogue'" :setup="setup" />
    <ServersTab v-else-if="tab === 'servers'" />
    <RolesTab v-else :setup="setup" />
  </main>
</template>
