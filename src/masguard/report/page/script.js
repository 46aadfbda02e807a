// The page is whole without this script, which adds the filters, the theme switch and the copy buttons.
"use strict";
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const [search, verdict, matches] = ["#search", "#verdict", "#matches"].map(one);

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const active = words.length > 0 || verdict.value !== "";
  const items = all("[data-verdict]");
  for (const item of items) {
    const group = item.closest(".group")?.querySelector("summary b").textContent ?? "";
    const text = `${group} ${item.textContent}`.toLowerCase();
    item.hidden = !["", item.dataset.verdict].includes(verdict.value) || !words.every((word) => text.includes(word));
  }
  for (const group of all(".group")) {
    group.hidden = !group.querySelector("[data-verdict]:not([hidden])");
    group.open = active;
  }
  const shown = items.filter((item) => !item.hidden).length;
  matches.value = active ? `${matches.dataset.label}: ${shown} / ${items.length}` : "";
}

function reveal(id) {
  const target = document.getElementById(id);
  if (target?.matches("details")) Object.assign(target, { hidden: false, open: true });
}

search?.addEventListener("input", filter);
verdict?.addEventListener("change", filter);
addEventListener("keydown", (event) => {
  if (event.key === "/" && search && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
for (const link of all("a")) link.addEventListener("click", () => reveal(link.hash.slice(1)));
reveal(location.hash.slice(1));

one("#theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
});
for (const button of all(".command button")) {
  button.addEventListener("click", async () => {
    const command = button.previousElementSibling;
    getSelection().selectAllChildren(command);
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = button.dataset.copied;
  });
}
for (const control of all("#filters, button")) control.hidden = false;
