<script setup lang="ts">
import { ref, shallowRef } from "vue";
import type { Text } from "@/bridge/protocol";
import { call } from "@/bridge/python";
import ConfirmDialog from "@/components/common/ConfirmDialog.vue";
import { say, t } from "@/i18n";
import { reviseExtensions, useListing } from "@/state/extensions";
import { attempt } from "@/state/toasts";
import ExtensionCard from "./ExtensionCard.vue";
import ToolList from "./ToolList.vue";
import RemoveButton from "./RemoveButton.vue";
import TabBody from "./TabBody.vue";

const EXAMPLE = '{ "mcpServers": { "time": { "command": "uvx", "args": ["mcp-server-time"] } } }';

const { found, problem } = useListing("list_servers");
const pasted = ref("");
const refusal = shallowRef<Text>();
const taken = shallowRef<Record<string, string[]>>();

const turn = (name: string, is_on: boolean) => attempt("switch_server", { name, is_on }).then(reviseExtensions);
const remove = (name: string) => attempt("remove_server", { name }).then(reviseExtensions);

async function addUnlessTaken(): Promise<void> {
  const outcome = await call("servers_replaced_by", { pasted: pasted.value });
  if ("value" in outcome && Object.keys(outcome.value).length) taken.value = outcome.value;
  else await add([]);
}

async function add(replace: string[]): Promise<void> {
  const outcome = await call("add_servers", { pasted: pasted.value, replace });
  refusal.value = "problem" in outcome ? outcome.problem.text : undefined;
  if (!refusal.value) pasted.value = "";
  reviseExtensions();
}
</script>

<template>
  <TabBody
    :about="t.extensions.serversAbout"
    :problem="problem"
    :place="found?.file"
    :place-label="t.extensions.ownServers"
  >
    <ExtensionCard
      v-for="{ name, command, state, tools, problem: failure } in found?.servers"
      :key="name"
      :name="name"
      :state="t.extensions.states[state]"
      :tone="state"
      :problem="failure"
    >
      <template #actions>
        <button v-if="state === 'failed'" class="button restart" @click="turn(name, true)">
          {{ t.extensions.restart }}
        </button>
        <button class="button switch" @click="turn(name, state === 'off')">
          {{ state === "off" ? t.extensions.turnOn : t.extensions.turnOff }}
        </button>
        <RemoveButton :name="name" :consequence="t.extensions.serverRemoval" @remove="remove(name)" />
      </template>
      <code class="hint">{{ command }}</code>
      <ToolList v-if="tools.length" :tools="tools" />
      <p v-else-if="state === 'running'" class="hint">{{ t.extensions.noTools }}</p>
    </ExtensionCard>
    <form v-if="found" @submit.prevent="addUnlessTaken">
      <label
        >{{ t.extensions.paste }}<textarea v-model="pasted" class="input" :placeholder="EXAMPLE" spellcheck="false" />
      </label>
      <p v-if="refusal" class="problem" role="alert">{{ say(refusal) }}</p>
      <button class="button add" :disabled="!pasted.trim()">{{ t.extensions.addServer }}</button>
    </form>
    <ConfirmDialog
      v-if="taken"
      :title="t.extensions.confirmReplacing(Object.keys(taken))"
      :action="t.extensions.replaceServer"
      is-destructive
      @confirm="add(Object.keys(taken))"
      @close="taken = undefined"
    >
      <p>{{ t.extensions.serverReplacement }}</p>
      <template v-for="(variables, name) in taken" :key="name">
        <p v-if="variables.length">{{ t.extensions.variablesLost(name, variables) }}</p>
      </template>
    </ConfirmDialog>
  </TabBody>
</template>

<style scoped>
form,
label {
  display: grid;
  gap: 8px;
}

textarea.input {
  height: 96px;
  padding: 8px;
  font: var(--small) / 1.6 var(--mono);
  resize: vertical;
}

.add {
  justify-self: start;
}
</style>
