// The side panel's tabs.

import { $ } from "./dom.js";
import { stored, storeForThisTab } from "./storage.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => tab.getAttribute("aria-controls");

export function startTabs() {
  tabs.forEach((tab, index) => {
    tab.onclick = () => storeForThisTab({ panel: showPanel(panelOf(tab)) });
    tab.onkeydown = ({ key }) => {
      const next = tabs.at((index + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)) % tabs.length);
      if (next !== tab) next.click();
      next.focus();
    };
  });
  $("side").onclick = () => showSide($("panel").hidden);
  showPanel(tabs.map(panelOf).find((id) => id === stored.panel) ?? panelOf(tabs[0]));
}

export function showPanel(id) {
  for (const tab of tabs) {
    const isShown = panelOf(tab) === id;
    Object.assign(tab, { ariaSelected: isShown, tabIndex: isShown ? 0 : -1 });
    $(panelOf(tab)).hidden = !isShown;
  }
  showSide(true);
  return id;
}

function showSide(isShown) {
  $("panel").hidden = !isShown;
  $("side").ariaPressed = isShown;
}
