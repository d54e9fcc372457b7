import { flushPromises, mount } from "@vue/test-utils";
import { expect, onTestFinished, test } from "vitest";
import { whereKeysGo } from "@/components/keys/passphrase";
import SettingsDrawer from "@/components/settings/SettingsDrawer.vue";
import { setup } from "@/state/setup";

const portable = { settings: { base_url: "https://a.example/v1" }, sources: {}, locked: [], presets: [], seal: "none" };
const tooShort = { problem: { text: { en: "Too short." } } };

async function saveWith(passphrase, times = 1) {
  const made = [];
  const api = {
    get_setup: async () => ({ value: portable }),
    key_state: async () => ({ value: { is_set: false, file: "keys.json" } }),
    enter_passphrase: async (named) => (
      made.push(named.passphrase),
      passphrase.length < 8 ? tooShort : { value: null }
    ),
    save_settings: async () => (made.push("saved"), { value: portable }),
  };
  [window.pywebview, setup.value] = [{ api }, portable];
  const stubs = { SideDrawer: { template: "<div><slot /></div>", methods: { close() {} } } };
  const drawer = mount(SettingsDrawer, { props: { setup: portable }, global: { stubs }, attachTo: document.body });
  onTestFinished(() => drawer.unmount());
  await drawer.get(".passphrase").setValue(passphrase);
  for (let count = 0; count < times; count++) {
    await drawer.get("form").trigger("submit");
    await flushPromises();
  }
  return { made, drawer };
}

test("Save sets a passphrase that was only typed, and needs none", async () => {
  expect((await saveWith("tea at four")).made).toEqual(["tea at four", "saved"]);
  expect((await saveWith("")).made).toEqual(["saved"]);
});

test("a passphrase that is too short holds up every Save, is told of once, and gets the focus", async () => {
  const { made, drawer } = await saveWith("tea", 2);
  expect(made).toEqual(["tea", "tea"]);
  expect(drawer.findAll("[role=alert]").map((one) => one.text())).toEqual(["Too short."]);
  expect(document.activeElement).toBe(drawer.get(".passphrase").element);
});

test("a portable folder never claims to keep keys in a file of their own", () => {
  setup.value = portable;
  expect(whereKeysGo({ file: "keys.json" })).toContain("Kept until Deskhand closes");
});
