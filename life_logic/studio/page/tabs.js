// The side panel's tabs, and the controls that a small screen keeps under More.

import { $ } from "./dom.js";
import { set, settings } from "./settings.js";
import { emit } from "./state.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => tab.getAttribute("aria-controls");

export function startTabs() {
  tabs.forEach((tab, index) => {
    tab.onclick = () => showPanel(panelOf(tab));
    tab.onkeydown = ({ key }) => {
      const next = tabs.at((index + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)) % tabs.length);
      if (next !== tab) next.click();
      next.focus();
    };
  });
  $("side").onclick = () => showSide($("panel").clientWidth === 0);
  $("more").onclick = () => showMore($("more").ariaExpanded !== "true");
  showPanel(tabs.map(panelOf).find((id) => id === settings.panel) ?? panelOf(tabs[0]));
}

export function showPanel(id) {
  for (const tab of tabs) {
    const isShown = panelOf(tab) === id;
    Object.assign(tab, { ariaSelected: isShown, tabIndex: isShown ? 0 : -1 });
    $(panelOf(tab)).hidden = !isShown;
  }
  showSide(true);
  set({ panel: id });
  emit("panel", id);
}

function showSide(isShown) {
  $("panel").hidden = !isShown;
  $("side").ariaPressed = isShown;
  if (isShown) showMore(false);
}

function showMore(isShown) {
  $("more").ariaExpanded = isShown;
  document.body.classList.toggle("more", isShown);
}
