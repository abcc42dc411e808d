<!-- The frame of every live figure. Without scripts, and on paper, it shows the still picture in its slot. -->
<script setup lang="ts">
import {onMounted, onUnmounted, shallowRef, useTemplateRef, type Component} from "vue";
import {Heed} from "../engine/heed.ts";
import {sentence} from "./parts/text.ts";

const {name, hint} = defineProps<{name: string; hint: string}>();

const figures: Record<string, () => Promise<{default: Component}>> = {
  translator: () => import("./LiveTranslator.vue"),
  backward: () => import("./BackwardPass.vue"),
  race: () => import("./OptimiserRace.vue"),
  beam: () => import("./BeamTree.vue"),
  query: () => import("./MovingQuery.vue"),
  training: () => import("./LiveTraining.vue"),
  head: () => import("./OneHead.vue"),
};

const heed = new Heed();
const {progress, message, broken, attempt} = heed;
const figure = shallowRef<Component>();
const root = useTemplateRef("root");
let observer: IntersectionObserver | undefined;

onMounted(async () => {
  observer = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && heed.start());
  observer.observe(root.value!);
  figure.value = (await figures[name]()).default;
});
onUnmounted(() => {
  observer?.disconnect();
  heed.stop();
});

const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
</script>

<template>
  <figure ref="root" class="live" :data-name="name">
    <div v-if="figure" class="frame">
      <label v-if="progress" class="download">
        <progress :value="progress.loaded" :max="progress.total" />
        Downloading {{ progress.what }}: {{ megabytes(progress.loaded) }} of {{ megabytes(progress.total) }} MB
      </label>
      <p class="hint"><b>Try it.</b> {{ hint }}</p>
      <component :is="figure" :heed="heed">
        <!-- Each figure puts this beside its controls. -->
        <p class="message" role="alert">{{ message && sentence(message) }}</p>
        <button v-if="broken" type="button" class="action" @click="attempt++">Try again</button>
      </component>
    </div>
    <div class="still"><slot /></div>
  </figure>
</template>
