// The filters' keys, the theme, the buttons that copy, and printing.
filters?.addEventListener("input", () => {
  forgetLink();
  listing.filter();
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && search && !event.target.matches("input, select")) {
    event.preventDefault();
    search.focus();
  }
});

one("#theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
});

document.addEventListener("click", ({ target }) => {
  const text = target.closest(".command button")?.previousElementSibling;
  if (!text) return;
  getSelection().selectAllChildren(text);
  copy(text.textContent, wording.selected);
});

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = all("details:not([open], [data-pack])");
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => openedForPrint.forEach((details) => (details.open = false)));

document.documentElement.classList.add("scripted");
