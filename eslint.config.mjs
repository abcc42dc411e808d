import js from "@eslint/js";
import vue from "eslint-plugin-vue";
import typescript from "typescript-eslint";

export default [
  js.configs.recommended,
  ...typescript.configs.recommended,
  ...vue.configs["flat/essential"],
  {files: ["**/*.vue"], languageOptions: {parserOptions: {parser: typescript.parser}}},
  {
    rules: {
      "no-undef": "off",  // tsc checks names, and knows the browser's
      "eqeqeq": "error",
      "no-var": "error",
      "prefer-const": "error",
      "vue/no-v-html": "error",  // what the reader types stays text
    },
  },
];
