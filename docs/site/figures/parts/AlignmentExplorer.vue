<!-- The explorer of `heed report`. -->
<script setup lang="ts">
import {onMounted, useTemplateRef, watch} from "vue";
import {explorer, type Alignment} from "../../../../viz/report/explorer.js";

const {alignment} = defineProps<{alignment: Alignment}>();
const root = useTemplateRef("root");

onMounted(() => watch(() => alignment, explorer(root.value!, {matrixOpen: false}), {immediate: true}));
</script>

<template>
  <div ref="root" />
</template>
