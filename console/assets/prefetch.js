// Starts the console where each file costs a function call: see konkyo/aws/console.py.

const AT_ONCE = 2;
const ATTEMPTS = 10;

const waiting = JSON.parse(document.querySelector("script[data-files]").dataset.files);

async function cache(file) {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const response = await fetch(file, { cache: "reload" });
    await response.blob();
    if (response.ok) return;
    await new Promise((resume) => setTimeout(resume, 500));
  }
}

async function work() {
  while (waiting.length > 0) await cache(waiting.pop());
}

await Promise.allSettled(Array.from({ length: AT_ONCE }, work));
for (const link of document.querySelectorAll("link[data-rel]")) link.rel = link.dataset.rel;
await import("./main.js");
