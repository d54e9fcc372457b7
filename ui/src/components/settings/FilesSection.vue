<script setup lang="ts">
import { computed, ref } from "vue";
import { t } from "@/i18n";
import { chat } from "@/state/chat";
import { chooseWorkspace } from "@/state/chatList";
import { setup } from "@/state/setup";
import { attempt } from "@/state/toasts";
import { useForm } from "./form";
import SettingField from "./SettingField.vue";

const { values } = useForm();
const exported = ref<string>();
const allowed = computed(() => setup.value?.allowed_workspaces ?? undefined);

async function exportAuditLog(): Promise<void> {
  const path = await attempt("export_audit_log", {});
  exported.value = path ? t.value.chats.savedTo(path) : undefined;
}
</script>

<template>
  <section>
    <h3>{{ t.settings.files }}</h3>
    <SettingField
      v-slot="{ id }"
      name="workspace"
      :label="t.settings.workspace"
      :hint="allowed && t.settings.policyAllows(allowed)"
    >
      <input :id="id" class="input" :value="chat?.workspace" :title="chat?.workspace" readonly />
      <button type="button" class="button" @click="chooseWorkspace">{{ t.common.change }}</button>
    </SettingField>
    <SettingField v-slot="field" name="strict_mode" :label="t.settings.strictMode">
      <input v-bind="field" v-model="values.strict_mode" type="checkbox" />
      <label :for="field.id">{{ t.settings.strictModeHint }}</label>
    </SettingField>
    <SettingField :label="t.settings.auditLog" :hint="exported ?? t.settings.auditLogHint">
      <button type="button" class="button audit" @click="exportAuditLog">{{ t.settings.export }}</button>
    </SettingField>
  </section>
</template>
