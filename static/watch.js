// Reloads the review screen when its case has moved on. It asks less often the longer it waits.
"use strict";

const { url, progress } = document.currentScript.dataset;
const LONGEST_DELAY_MS = 30_000;

async function hasMoved() {
  try {
    const response = await fetch(url, { redirect: "error" });
    return response.ok && String((await response.json()).progress) !== progress;
  } catch {
    return false; // the server is restarting, or the session has ended
  }
}

function isTyping() {
  const field = document.activeElement;
  return field.matches("input, textarea") && field.value !== "";
}

function watch(delay) {
  setTimeout(async () => {
    if (!isTyping() && (await hasMoved())) location.reload();
    else watch(Math.min(delay * 1.2, LONGEST_DELAY_MS));
  }, delay);
}

watch(1000);
