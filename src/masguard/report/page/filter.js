// The filters. A page of runs has a list of its own, and this one hides the items of a scan's page.
const filters = one("#filters");
const [search, matches] = ["#search", "#matches"].map((selector) => one(selector));
const soughtWords = () => search.value.toLowerCase().split(/\s+/).filter(Boolean);
const isFiltered = () => all("input, select", filters).some((field) => field.value.trim());
const clearFilters = () => all("input, select", filters).forEach((field) => (field.value = ""));

function showMatches(shown, total) {
  matches.value = isFiltered() ? `${wording.matches}: ${shown} / ${total}` : "";
}

const scanList = {
  filter() {
    const [words, verdict, items] = [soughtWords(), one("#verdict").value, all("[data-verdict]")];
    for (const item of items) {
      const text = `${item.closest(".group")?.dataset.title ?? ""} ${item.textContent}`.toLowerCase();
      item.hidden = !["", item.dataset.verdict].includes(verdict) || !words.every((word) => text.includes(word));
    }
    for (const group of all(".group")) {
      group.hidden = !one("[data-verdict]:not([hidden])", group);
      group.open = isFiltered();
    }
    showMatches(items.filter((item) => !item.hidden).length, items.length);
  },
  // Undoes whatever keeps the element of that id from being seen.
  bring(id) {
    if (!document.getElementById(id)?.closest("[hidden]")) return;
    clearFilters();
    this.filter();
  },
};
