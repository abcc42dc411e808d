<!-- Chapter 10: its worked example, for any state. -->
<script setup lang="ts">
import {ref} from "vue";
import type {Heed} from "../engine/heed.ts";
import DragPad from "./parts/DragPad.vue";
import {fixed} from "./parts/text.ts";

const {heed} = defineProps<{heed: Heed}>();

const state = ref<[number, number]>([1, 0]);
const result = heed.follow("attend", () => ({state: [...state.value]}));

const features = ["noun", "adjective", "plural"];
const pair = (values: number[]): string => `(${values.map((value) => fixed(value, 2)).join(", ")})`;
</script>

<template>
  <slot />
  <div class="columns">
    <div class="plane">
      <DragPad v-slot="{x, y}" v-model="state" :across="[-0.6, 2.4]" :up="[-0.6, 2.4]" :width="280" :height="280" label="The query">
        <g v-for="n in 2" :key="n">
          <path :d="`M${x(n)} ${y(0) - 4}v8M${x(0) - 4} ${y(n)}h8`" />
          <text :x="x(n)" :y="y(0) + 28" text-anchor="middle">{{ n }}</text>
          <text :x="x(0) - 24" :y="y(n) + 4" text-anchor="middle">{{ n }}</text>
        </g>
        <line :x1="x(0)" :y1="y(0)" :x2="x(state[0])" :y2="y(state[1])" />
        <text x="274" y="272" text-anchor="end">needs a noun →</text>
        <text :x="x(0) + 6" y="16">↑ needs an adjective</text>
      </DragPad>
    </div>
    <div v-if="result">
      <p>The state <i>s</i>&nbsp;=&nbsp;{{ pair(state) }} makes the query <i>q</i>&nbsp;=&nbsp;{{ pair(result.query) }}.</p>
      <table class="numbers weights">
        <thead><tr><th>Word</th><th>Energy</th><th colspan="2">Weight</th></tr></thead>
        <tbody>
          <tr v-for="(word, j) in result.words" :key="word">
            <th>{{ word }}</th>
            <td>{{ fixed(result.energies[j]) }}</td>
            <td colspan="2"><div class="bar" :style="{'--share': result.weights[j]}">{{ fixed(result.weights[j]) }}</div></td>
          </tr>
        </tbody>
      </table>
      <table class="numbers context">
        <thead><tr><th>Feature</th><th>Context</th></tr></thead>
        <tbody>
          <tr v-for="(feature, k) in features" :key="feature">
            <th>{{ feature }}</th>
            <td><div class="bar" :style="{'--share': result.context[k]}">{{ fixed(result.context[k]) }}</div></td>
          </tr>
        </tbody>
      </table>
    </div>
  </div>
</template>

<style scoped>
.plane { width: 100%; max-width: min(20rem, 42vh); margin: 0 auto; }
text { font-size: 13px; }
path { stroke: var(--muted); }
line { stroke: var(--chosen); stroke-width: 2; }
.bar { padding: 0 .3rem; background: linear-gradient(to right, rgb(var(--heat)) calc(100% * var(--share)), var(--panel) 0); }
</style>
