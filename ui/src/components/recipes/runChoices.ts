import { onUnmounted, reactive, shallowRef, watch } from "vue";
import type { RecipeSummary, RunChoices, RunPreview } from "@/bridge/protocol";
import { call } from "@/bridge/python";
import { inChat } from "@/state/chat";

const PAUSE_MS = 250;

/** What the user has given for a run, and what Python fills in from that. */
export function useRunChoices(recipe: RecipeSummary) {
  const choices = reactive<RunChoices>({ inputs: {}, period: "", names: {} });
  const blank: RunPreview = {
    inputs: recipe.inputs,
    period: "",
    source: null,
    names: {},
    lacks_a_period: false,
    outputs: [],
    problem: null,
  };
  const preview = shallowRef(blank);
  let latest = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function refresh(): Promise<void> {
    const asked = ++latest;
    const outcome = await call("preview_recipe", { ...inChat(), name: recipe.name, choices });
    if (asked === latest) preview.value = "value" in outcome ? outcome.value : blank;
  }

  function choose(changes: Partial<RunChoices>): void {
    Object.assign(choices, changes);
  }

  /** A period or a name that was typed for the last file may not be this one's. */
  function chooseInput(name: string, file: string): void {
    choose({ inputs: { ...choices.inputs, [name]: file }, period: "", names: {} });
  }

  watch(choices, () => {
    clearTimeout(timer);
    timer = setTimeout(() => void refresh(), PAUSE_MS);
  });
  onUnmounted(() => {
    clearTimeout(timer);
  });
  if (!recipe.problem) void refresh();
  return { choices, preview, choose, chooseInput };
}
