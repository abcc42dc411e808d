<!-- A plane with a point to drag, tap or move by the arrow keys. The slot draws on it, in a box `width` by `height`. -->
<script setup lang="ts">
import {useTemplateRef} from "vue";
import {fixed} from "./text.ts";

type Pair = [number, number];

const {across, up, width, height, label} =
  defineProps<{across: Pair; up: Pair; width: number; height: number; label: string}>();
const point = defineModel<Pair>({required: true});
const pad = useTemplateRef("pad");

const x = (value: number): number => (width * (value - across[0])) / (across[1] - across[0]);
const y = (value: number): number => (height * (up[1] - value)) / (up[1] - up[0]);

function moveTo(wanted: Pair): void {
  point.value = [across, up].map(([low, high], i) => Math.round(100 * Math.min(Math.max(wanted[i], low), high)) / 100) as Pair;
}

function moveToPointer({clientX, clientY}: MouseEvent): void {
  const box = pad.value!.getBoundingClientRect();
  moveTo([
    across[0] + ((across[1] - across[0]) * (clientX - box.left)) / box.width,
    up[1] - ((up[1] - up[0]) * (clientY - box.top)) / box.height,
  ]);
}

const handleOf = (event: PointerEvent): HTMLElement => event.target as HTMLElement;

function nudge(event: KeyboardEvent): void {
  const by = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1]}[event.key];
  if (by === undefined) return;
  event.preventDefault();
  moveTo([point.value[0] + 0.1 * by[0], point.value[1] + 0.1 * by[1]]);
}
</script>

<template>
  <div class="pad">
    <svg ref="pad" :viewBox="`0 0 ${width} ${height}`" aria-hidden="true" @click="moveToPointer">
      <path class="axes" :d="`M0 ${y(0)}H${width}M${x(0)} 0V${height}`" />
      <slot :x="x" :y="y" />
    </svg>
    <button
      type="button" class="handle"
      :aria-label="`${label}, at ${fixed(point[0], 2)} and ${fixed(point[1], 2)}. The arrow keys move it.`"
      :style="{left: `${(100 * x(point[0])) / width}%`, top: `${(100 * y(point[1])) / height}%`}"
      @keydown.exact="nudge"
      @pointerdown="handleOf($event).setPointerCapture($event.pointerId)"
      @pointermove="handleOf($event).hasPointerCapture($event.pointerId) && moveToPointer($event)"
    />
  </div>
</template>

<style scoped>
.pad { position: relative; }
svg { display: block; width: 100%; border-radius: 6px; background: var(--panel); cursor: crosshair; user-select: none; }
.axes { stroke: var(--vp-c-border); }

/* As large as a finger. Only here does a swipe not scroll the page. */
.handle {
  position: absolute; width: 44px; height: 44px; margin: -22px; border-radius: 50%; cursor: grab; touch-action: none;
  background: radial-gradient(var(--ink) 6px, var(--page) 7px 8px, rgba(var(--heat), .4) 9px 16px, transparent 17px);
}
</style>
