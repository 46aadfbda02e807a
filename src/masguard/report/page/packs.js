// The page's scripts are joined into one. This part unpacks what report/packs.py has packed.
"use strict";
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const wording = one("#status").dataset;
const unpacked = new Map();

function load(file) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: file });
    script.onload = () => { script.remove(); resolve(script.dataset.content); };
    script.onerror = () => { script.remove(); reject(new Error(file)); };
    document.head.append(script);
  });
}

async function inflate({ dataset, textContent }) {
  const text = atob(dataset.file ? await load(dataset.file) : textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function unpack(number) {
  if (!unpacked.has(number)) unpacked.set(number, inflate(document.getElementById(`pack-${number}`)));
  return unpacked.get(number);
}

// Gives a folded item its body. The markup comes from the page's own templates, where agents' text was escaped.
async function fill(details) {
  if (!details.dataset.pack) return;
  const body = one(".body", details);
  try {
    const bodies = await unpack(details.dataset.pack);
    if (details.dataset.pack) body.innerHTML = bodies[details.id];
    delete details.dataset.pack;
  } catch {
    body.replaceChildren(Object.assign(document.createElement("p"), { className: "warning", textContent: wording.lost }));
  }
}

document.addEventListener("toggle", ({ target }) => target.open && fill(target), true);
