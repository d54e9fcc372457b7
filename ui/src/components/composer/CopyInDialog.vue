<script setup lang="ts">
import ConfirmDialog from "@/components/common/ConfirmDialog.vue";
import TextDetail from "@/components/conversation/TextDetail.vue";
import { t } from "@/i18n";
import { baseName } from "@/i18n/format";
import { copyOutsidersIn, outsiders } from "@/state/attachments";

defineProps<{ workspace: string }>();
</script>

<template>
  <ConfirmDialog
    v-if="outsiders.length"
    :title="t.composer.copyInTitle"
    :action="t.composer.copyIn"
    @confirm="copyOutsidersIn"
    @close="outsiders = []"
  >
    <TextDetail :view="{ kind: 'text', text: outsiders.join('\n') }" />
    <p>{{ t.composer.copyInHint(baseName(workspace)) }}</p>
  </ConfirmDialog>
</template>
