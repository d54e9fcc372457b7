import { flushPromises, mount } from "@vue/test-utils";
import { expect, test } from "vitest";
import PasswordDialog from "@/components/approval/PasswordDialog.vue";

const request = { type: "password_required", question_id: "q", file: "工资.xlsx", wrong_tries: 0 };

async function typed(text) {
  const card = mount(PasswordDialog, { props: { request }, attachTo: document.body });
  await flushPromises();
  await card.find("input").setValue(text);
  return { card, press: (key) => card.find("input").trigger("keydown", key) };
}

test("Enter gives the password once, and again after a wrong try", async () => {
  const { card, press } = await typed(" 密码１ ");
  expect([document.activeElement, card.find("input").attributes("type")]).toEqual([
    card.find("input").element,
    "password",
  ]);
  await press({ key: "Enter" });
  await press({ key: "Enter" });
  expect(card.emitted("answer")).toEqual([["q", " 密码１ "]]);
  await card.setProps({ request: { ...request, wrong_tries: 1 } });
  expect(card.find("[role=alert]").exists()).toBe(true);
  await press({ key: "Enter" });
  expect(card.emitted("answer")).toHaveLength(2);
});

test.each([{ isComposing: true }, { keyCode: 229 }])("an input method's keys (%o) answer nothing", async (how) => {
  const { card, press } = await typed("mima");
  await press({ key: "Enter", ...how });
  await press({ key: "Escape", ...how });
  expect(card.emitted("answer")).toBeUndefined();
});

test("Escape skips the file, and Enter in the empty field does not", async () => {
  const { card, press } = await typed("");
  await press({ key: "Enter" });
  await press({ key: "Escape" });
  expect(card.emitted("answer")).toEqual([["q", null]]);
});
