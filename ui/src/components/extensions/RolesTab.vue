<script setup lang="ts">
import { ScrollText } from "@lucide/vue";
import type { Setup } from "@/bridge/protocol";
import FoldedLine from "@/components/conversation/FoldedLine.vue";
import TextDetail from "@/components/conversation/TextDetail.vue";
import { say, t } from "@/i18n";
import { useListing } from "@/state/extensions";
import { saveSettings } from "@/state/setup";
import ExtensionCard from "./ExtensionCard.vue";
import TabBody from "./TabBody.vue";

defineProps<{ setup: Setup }>();
const { found, problem } = useListing("list_roles");
</script>

<template>
  <TabBody
    :about="t.extensions.rolesAbout"
    :problem="problem"
    :place="found?.folder"
    :place-label="t.extensions.ownRoles"
  >
    <label v-if="found" class="row use">
      <input
        type="checkbox"
        name="use_roles"
        :checked="setup.settings.use_roles"
        :disabled="!!setup.sources.use_roles"
        @change="saveSettings({ use_roles: !setup.settings.use_roles })"
      />{{ t.extensions.useRoles }}
    </label>
    <ExtensionCard
      v-for="role in found?.roles"
      :key="role.name"
      :name="say(role.title)"
      :aside="role.model"
      :state="role.is_read_only ? t.extensions.readOnly : undefined"
      :problem="role.problem"
    >
      <template v-if="!role.problem">
        <p>{{ say(role.description) }}</p>
        <FoldedLine :icon="ScrollText" :label="t.extensions.instructions">
          <TextDetail :view="{ kind: 'text', text: role.instructions }" />
          <code class="hint">{{ role.tools?.join(", ") ?? t.extensions.allTools }}</code>
        </FoldedLine>
      </template>
    </ExtensionCard>
  </TabBody>
</template>

<style scoped>
.use {
  justify-self: start;
  font-weight: 500;
}
</style>
