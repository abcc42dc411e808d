// Numbers and messages as the figures write them.

/** With a true minus sign, and none before a zero. */
export const fixed = (value: number, decimals = 3): string =>
  value.toFixed(decimals).replace(/^-(?=[0.]*$)/, "").replace("-", "−");

/** Heed's messages have neither a capital nor a full stop. One that starts with a file's name keeps its case. */
export const sentence = (message: string): string =>
  message.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()) + ".";
