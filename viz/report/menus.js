// The report's two menus, which choose what its explorer shows.

/** @param {(map: import("./explorer.js").Alignment) => void} show */
export function menus(show) {
  /** @param {string} id */
  const menu = (id) => /** @type {HTMLSelectElement} */ (document.getElementById(id));
  const modelMenu = menu("model"), sentenceMenu = menu("sentence");
  /** @type {{name: string, maps: import("./explorer.js").Alignment[]}[]} */
  const models = JSON.parse(document.getElementById("alignments")?.textContent ?? "");

  const showSentence = () => show(models[modelMenu.selectedIndex].maps[sentenceMenu.selectedIndex]);

  // Stays on the same sentence, so that two models are easy to compare.
  function showModel() {
    const maps = models[modelMenu.selectedIndex].maps;
    const kept = Math.min(Math.max(sentenceMenu.selectedIndex, 0), maps.length - 1);
    sentenceMenu.replaceChildren(...maps.map(({source}, i) => {
      const words = source.filter((word) => word !== "</s>");
      return new Option(`${i + 1}. ${words.slice(0, 16).join(" ")}${words.length > 16 ? " …" : ""}`);
    }));
    sentenceMenu.selectedIndex = kept;
    showSentence();
  }

  modelMenu.append(...models.map(({name}) => new Option(name)));
  modelMenu.addEventListener("change", showModel);
  sentenceMenu.addEventListener("change", showSentence);
  showModel();
}
