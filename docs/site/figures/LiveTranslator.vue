<!-- The front page and chapter 15: builtin:en-fr, or a model file of the reader's. -->
<script setup lang="ts">
import {ref, useTemplateRef} from "vue";
import type {Heed} from "../engine/heed.ts";
import AlignmentExplorer from "./parts/AlignmentExplorer.vue";
import {sentence} from "./parts/text.ts";

const {heed} = defineProps<{heed: Heed}>();
const {attempt} = heed;

const text = ref("My neighbor has a small red car.");
const warnings = ref<string[]>([]);
const chooser = useTemplateRef("chooser");
const result = heed.follow("translate", () => ({text: text.value.replace(/[\r\n]+/g, " ")}));

async function open(file?: File): Promise<void> {
  const opened = await heed.call("open", {file});
  if (opened === undefined) return;
  warnings.value = opened.warnings;
  attempt.value++;
}

function openChosen(): void {
  const [file] = chooser.value!.files!;
  if (file) void open(file);
  chooser.value!.value = "";  // so that the same file can be chosen again, once it has trained further
}
</script>

<template>
  <label class="field">
    {{ result && result.model !== "builtin:en-fr" ? "Source" : "English" }}
    <textarea v-model="text" rows="2" spellcheck="false" enterkeyhint="done" @keydown.enter.exact.prevent />
  </label>
  <slot />
  <p class="translation" aria-live="polite">{{ result?.translation }}</p>
  <p v-for="note in [...warnings, ...(result?.notes ?? [])]" :key="note" class="note">{{ sentence(note) }}</p>
  <AlignmentExplorer v-if="result?.alignment" :alignment="result.alignment" />
  <div class="row">
    <input ref="chooser" type="file" hidden @change="openChosen">
    <button type="button" class="action" @click="chooser!.click()">Open a model file</button>
    <button v-if="result && result.model !== 'builtin:en-fr'" type="button" class="action" @click="open()">
      Back to builtin:en-fr
    </button>
    <p class="note model">
      <template v-if="result">{{ result.model }} ({{ result.kind }}, {{ result.parameters.toLocaleString("en") }} parameters). </template>
      Your text and your file stay in this browser.
    </p>
  </div>
</template>

<style scoped>
.field textarea { max-height: 12rem; font-size: 1.15rem; resize: vertical; }
.translation { min-height: 1.45em; font-size: 1.3rem; font-weight: 500; }
.model { flex: 1 1 14rem; }
</style>
