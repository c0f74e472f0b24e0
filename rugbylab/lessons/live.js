// Runs in the browser when a widget appears. `this` is its <style> element.
const explorer = this.closest(".rugbylab-explorer");

// In a control, "m" or an arrow is meant for the control, not as a notebook shortcut.
explorer.addEventListener("keydown", (event) => {
  const runsCell = event.shiftKey && event.key === "Enter";
  if (!(runsCell || event.ctrlKey || event.metaKey || event.key === "Escape")) {
    event.stopPropagation();
  }
});

// ipywidgets gives a slider's handle no name for a screen reader to say.
const nameHandles = () => {
  for (const slider of explorer.querySelectorAll(".widget-slider")) {
    const name = slider.querySelector(".widget-label").textContent;
    slider.querySelector(".noUi-handle, .ui-slider-handle")?.setAttribute("aria-label", name);
  }
};
new MutationObserver(nameHandles).observe(explorer, { childList: true, subtree: true });
nameHandles();

// Shift+Enter has moved on to the next cell, so bring the widget back into view.
const cell = explorer.closest(".jp-Cell");
const reveal = () => {
  if ([cell, cell?.nextElementSibling].some((c) => c?.matches(".jp-mod-active"))) {
    explorer.scrollIntoView({ block: "nearest" });
  }
};
explorer.addEventListener("load", (event) => {
  if (event.target.matches("img") && !explorer.dataset.revealed) {
    explorer.dataset.revealed = true;
    reveal();
  }
}, true);
if (explorer.querySelector("img")?.naturalWidth) {
  explorer.dataset.revealed = true;
  reveal();
}
