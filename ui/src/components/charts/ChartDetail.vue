<script setup lang="ts">
import { computed, useTemplateRef } from "vue";
import type { ChartView } from "@/bridge/protocol";
import QueryWorking from "@/components/tables/QueryWorking.vue";
import { t } from "@/i18n";
import ChartButtons from "./ChartButtons.vue";
import ChartPicture from "./ChartPicture.vue";
import { useDrawing } from "./drawing";

const { view } = defineProps<{ view: ChartView }>();
const drawing = useDrawing(() => view.chart, useTemplateRef("frame"));
const label = computed(() =>
  [t.value.charts.kinds[view.chart.kind], view.chart.title, t.value.charts.keys].filter(Boolean).join(" · "),
);
</script>

<template>
  <div ref="frame" class="chart" :class="{ awaited: !drawing }">
    <ChartPicture v-if="drawing" :drawing="drawing" :label="label" />
  </div>
  <QueryWorking :working="view.working"><ChartButtons :chart="view.chart" /></QueryWorking>
</template>

<style scoped>
.chart {
  border: 1px solid var(--line);
  border-radius: var(--radius);
}

.awaited {
  height: 380px;
}
</style>
