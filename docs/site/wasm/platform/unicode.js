// The browser's knowledge of Unicode, for unicode.cpp. Emscripten links this in.
addToLibrary({
  browser_has_category__deps: ["$UTF8ToString"],
  /**
   * @param {number} code
   * @param {number} category The address of a name such as "Lu".
   */
  browser_has_category: (code, category) =>
    new RegExp(`\\p{${UTF8ToString(category)}}`, "u").test(String.fromCodePoint(code)),

  browser_compose__deps: ["malloc"],
  /**
   * @param {number} text
   * @param {number} size
   * @param {number} composed The address of a pointer.
   * @param {number} compatible 1 for form KC, and 0 for form C.
   */
  browser_compose: (text, size, composed, compatible) => {
    const decoded = new TextDecoder("utf-8", {ignoreBOM: true}).decode(HEAPU8.subarray(text, text + size));
    const bytes = new TextEncoder().encode(decoded.normalize(compatible ? "NFKC" : "NFC"));
    const start = _malloc(bytes.length + 1);
    if (start === 0) return -1;
    HEAPU8.set(bytes, start);
    HEAPU32[composed / 4] = start;
    return bytes.length;
  },
});
