<script setup lang="ts">
import { Check, Copy } from "@lucide/vue";
import { ref } from "vue";
import { t } from "@/i18n";
import { copyText } from "./clipboard";
import IconButton from "./IconButton.vue";

const { text } = defineProps<{ text: string }>();
const isCopied = ref(false);

function copy(): void {
  copyText(text);
  isCopied.value = true;
  setTimeout(() => (isCopied.value = false), 1500);
}
</script>

<template>
  <IconButton :icon="isCopied ? Check : Copy" :label="isCopied ? t.common.copied : t.common.copy" @click="copy" />
</template>
