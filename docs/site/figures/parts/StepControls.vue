<!-- Moves through steps 0 to `last`: by hand, or one every `milliseconds`. -->
<script setup lang="ts">
import {onUnmounted, ref} from "vue";

const {last, milliseconds} = defineProps<{last: number; milliseconds: number}>();
const step = defineModel<number>({required: true});
const timer = ref<number>();

function pause(): void {
  clearInterval(timer.value);
  timer.value = undefined;
}

function play(): void {
  if (step.value >= last) step.value = 0;
  timer.value = window.setInterval(() => (step.value < last ? step.value++ : pause()), milliseconds);
}

function goTo(wanted: number): void {
  pause();
  step.value = Math.min(Math.max(wanted, 0), last);
}

onUnmounted(pause);
</script>

<template>
  <div class="row">
    <button type="button" class="action main" @click="timer ? pause() : play()">{{ timer ? "Pause" : "Play" }}</button>
    <button type="button" class="action" @click="goTo(step - 1)">Back</button>
    <button type="button" class="action" @click="goTo(step + 1)">Step</button>
    <input
      type="range" aria-label="Step reached" :max="last" :value="step"
      @input="goTo(($event.target as HTMLInputElement).valueAsNumber)"
    >
  </div>
</template>

<style scoped>
input { flex: 1; width: 5rem; }
</style>
