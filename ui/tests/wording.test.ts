import { mount } from "@vue/test-utils";
import { beforeEach, expect, test } from "vitest";
import TextDetail from "@/components/conversation/TextDetail.vue";
import ToolList from "@/components/extensions/ToolList.vue";
import SettingsDrawer from "@/components/settings/SettingsDrawer.vue";
import { t } from "@/i18n";
import { setup } from "@/state/setup";

beforeEach(() => void (setup.value = { settings: { language: "zh" } }));

test("plain, nested and filled-in messages all follow a change of language", () => {
  const shown = () => [t.value.common.save, t.value.plan.planned.move, t.value.tables.notes(1200)];
  expect(shown()).toEqual(["保存", "移动", "1,200 条说明"]);
  setup.value = { settings: { language: "en" } };
  expect(shown()).toEqual(["Save", "Move", "1,200 notes"]);
});

test("a diff names its line in words, and leaves a file's own lines alone", () => {
  const view = { kind: "diff", text: "@@ -11,2 +12,3 @@\n+@@ -1 +1 @@\n@@ -1 +0,0 @@" };
  const lines = mount(TextDetail, { props: { view } }).findAll("[data-sign]");
  expect(lines.map((line) => line.text())).toEqual(["第 12 行起", "+@@ -1 +1 @@", "第 1 行起"]);
});

test("a Chinese page shows a tool's Chinese title, or its description where it has none", () => {
  const tools = [
    { name: "merge", title: { en: "Merge PDFs", zh: "合并 PDF" }, description: "Join PDFs." },
    { name: "count", title: { en: "Count", zh: "Count" }, description: "Count words." },
  ];
  const shown = () =>
    mount(ToolList, { props: { tools } })
      .findAll("li")
      .map((one) => one.text());
  expect(shown()).toEqual(["merge 合并 PDF", "count Count words."]);
  setup.value = { settings: { language: "en" } };
  expect(shown()).toEqual(["merge Join PDFs.", "count Count words."]);
});

test("Qwen goes by its Chinese name, and choosing it fills in its address", async () => {
  const presets = [{ name: "Qwen", base_url: "https://qwen.example/v1" }];
  setup.value = {
    settings: { language: "zh", model: "" },
    sources: {},
    locked: [],
    catalogue: [],
    installed: [],
    presets,
  };
  const stubs = { SideDrawer: { template: "<div><slot /></div>" } };
  const drawer = mount(SettingsDrawer, { props: { setup: setup.value }, global: { stubs } });
  await drawer.get("select[name=provider]").setValue("Qwen");
  expect(drawer.get("option[value=Qwen]").text()).toBe("通义千问");
  expect(drawer.get("input[name=base_url]").element.value).toBe("https://qwen.example/v1");
});
