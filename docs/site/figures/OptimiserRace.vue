<!-- Chapter 5: its four rules in its valley. -->
<script setup lang="ts">
import {reactive, ref} from "vue";
import type {Heed} from "../engine/heed.ts";
import DragPad from "./parts/DragPad.vue";
import StepControls from "./parts/StepControls.vue";
import {fixed} from "./parts/text.ts";

const {heed} = defineProps<{heed: Heed}>();

const start = ref<[number, number]>([-4, 1]);
const rates = reactive({descent: 0.019, momentum: 0.005, adam: 0.15});
const sliders = [
  {rule: "descent", name: "descent", by: 0.0005},
  {rule: "momentum", name: "momentum", by: 0.001},
  {rule: "adam", name: "Adam", by: 0.01},
] as const;
const step = ref(80);
const result = heed.follow("race", () => ({a: start.value[0], b: start.value[1], ...rates}));

/** A path that has diverged is drawn only until it is far outside the picture. */
function pointsOf(path: {a: number[]; b: number[]}): [number, number][] {
  const gone = path.b.findIndex((b) => Math.abs(b) > 100);
  return path.a.slice(0, Math.min(step.value + 1, gone < 0 ? Infinity : gone)).map((a, i) => [a, path.b[i]]);
}

const lossText = (loss: number | null): string => (loss === null || loss > 1000 ? "diverged" : fixed(loss, 4));
</script>

<template>
  <slot />
  <DragPad v-slot="{x, y}" v-model="start" :across="[-4.5, 1.5]" :up="[-1.3, 1.3]" :width="480" :height="250" label="The start">
    <ellipse v-for="r in [0.5, 1, 2, 4, 6, 9, 12]" :key="r" :cx="x(0)" :cy="y(0)" :rx="x(r) - x(0)" :ry="y(0) - y(r / 10)" />
    <g v-for="(path, i) in result?.paths" :key="path.name" :style="{color: `var(--series-${i})`}">
      <polyline :points="pointsOf(path).map(([a, b]) => `${x(a)},${y(b)}`).join(' ')" />
      <circle v-for="[a, b] in pointsOf(path).slice(-1)" :key="a" :cx="x(a)" :cy="y(b)" r="4.5" />
    </g>
    <text x="466" :y="y(0) - 5">a</text>
    <text :x="x(0) + 5" y="15">b</text>
  </DragPad>
  <StepControls v-model="step" :last="(result?.paths[0].a.length ?? 81) - 1" :milliseconds="70" />
  <div class="columns">
    <table class="numbers">
      <thead><tr><th>Step {{ step }}</th><th>Loss</th></tr></thead>
      <tbody>
        <tr v-for="(path, i) in result?.paths" :key="path.name">
          <th :style="{color: `var(--series-${i})`}">● {{ path.name }}</th>
          <td>{{ lossText(path.losses[step]) }}</td>
        </tr>
      </tbody>
    </table>
    <div>
      <p class="note">Rates. Adadelta has none.</p>
      <label v-for="{rule, name, by} in sliders" :key="rule" class="slider">
        {{ name }}
        <input v-model.number="rates[rule]" type="range" :min="by" :max="50 * by" :step="by">
        <output>{{ rates[rule] }}</output>
      </label>
    </div>
  </div>
</template>

<style scoped>
ellipse { fill: rgba(var(--heat), .05); stroke: var(--rule); }
polyline { fill: none; stroke: currentcolor; stroke-width: 1.5; stroke-linejoin: round; vector-effect: non-scaling-stroke; }
circle { fill: currentcolor; stroke: var(--page); }
text { font-size: 14px; font-style: italic; }
</style>
