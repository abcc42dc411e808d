<!-- The explorer's matrix alone. -->
<script setup lang="ts">
import {onMounted, useTemplateRef, watchEffect} from "vue";
import {addMatrix, drawMatrix, type Alignment} from "../../../../viz/report/explorer.js";

const {alignment} = defineProps<{alignment: Alignment}>();
const root = useTemplateRef("root");

onMounted(() => {
  const table = addMatrix(root.value!);
  watchEffect(() => drawMatrix(table, alignment));
});
</script>

<template>
  <div ref="root" class="explorer" />
</template>
