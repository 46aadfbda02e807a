// Every link opens and shows what it names: on load, when it is pasted into an open page, and when it is clicked.
const listing = one("#list[data-index]") ? new RunList(one("#list")) : scanList;

async function reveal() {
  const { hash } = location;
  const id = hash.slice(1);
  if (!id) return;
  await listing.bring(id);
  const target = document.getElementById(id);
  if (!target || hash !== location.hash) return;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  await fill(target);
  for (const earlier of all(".linked")) earlier.classList.remove("linked");
  target.classList.add("linked");
  const focused = target.matches("details") ? one("summary", target) : Object.assign(target, { tabIndex: -1 });
  focused.focus({ preventScroll: true });
  target.scrollIntoView();
}

// A browser reports no change when the address that it already has is pasted again.
function forgetLink() {
  if (location.hash) history.replaceState(null, "", location.href.split("#")[0]);
}

let saying;
async function copy(text, otherwise) {
  const status = one("#status");
  try {
    await navigator.clipboard.writeText(text);
    status.textContent = wording.copied;
  } catch {
    status.textContent = otherwise;
  }
  clearTimeout(saying);
  saying = setTimeout(() => (status.textContent = ""), 3000);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.matches(".link")) copy(link.href, wording.inAddress);
  if (link.hash === location.hash) reveal();
});
addEventListener("popstate", reveal);
addEventListener("hashchange", reveal);
reveal();
