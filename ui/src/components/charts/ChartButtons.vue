<script setup lang="ts">
import { Check, Copy, Download, FileImage } from "@lucide/vue";
import { computed, ref, shallowRef } from "vue";
import type { Chart } from "@/bridge/protocol";
import IconButton from "@/components/common/IconButton.vue";
import PopupMenu from "@/components/common/PopupMenu.vue";
import { t } from "@/i18n";
import { inChat } from "@/state/chat";
import { theme } from "@/state/setup";
import { announce, attempt, toast } from "@/state/toasts";

const { chart } = defineProps<{ chart: Chart }>();
const isCopied = ref(false);
const menuAnchor = shallowRef<HTMLElement>();

/** Reports are on white paper, so the light picture comes first in either theme. */
const ways = computed(() =>
  [...new Set(["light", theme.value] as const)].flatMap((look) =>
    (["png", "svg"] as const).map((form) => ({
      icon: FileImage,
      label: t.value.charts[look === "dark" ? "saveDarkAs" : "saveAs"](form.toUpperCase()),
      run: () => save(form, look),
    })),
  ),
);

async function save(form: "png" | "svg", look: "light" | "dark"): Promise<void> {
  const path = await attempt("save_chart", { ...inChat(), chart, form, theme: look });
  if (path) announce(t.value.chats.savedTo(path));
}

async function png(): Promise<Blob> {
  const encoded = await attempt("chart_png", { chart });
  if (!encoded) throw new Error("Nothing was drawn");
  return new Blob([Uint8Array.from(atob(encoded), (char) => char.charCodeAt(0))], { type: "image/png" });
}

async function copy(): Promise<void> {
  try {
    // Handed over as a promise, since WebKit lets a page write only during the click.
    await navigator.clipboard.write([new ClipboardItem({ "image/png": png() })]);
    isCopied.value = true;
    setTimeout(() => (isCopied.value = false), 1500);
  } catch {
    toast.value = { text: t.value.charts.notCopied, isError: true };
  }
}
</script>

<template>
  <IconButton :icon="isCopied ? Check : Copy" :label="isCopied ? t.common.copied : t.charts.copy" @click="copy" />
  <IconButton :icon="Download" :label="t.charts.save" aria-haspopup="menu" @click="menuAnchor = $event.currentTarget" />
  <PopupMenu v-if="menuAnchor" :anchor="menuAnchor" :items="ways" @close="menuAnchor = undefined" />
</template>
