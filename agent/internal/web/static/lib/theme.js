// Follows the system's light or dark scheme, unless the reader chooses the other.

const THEME_KEY = "aurum.theme";

/**
 * Applies the theme, and sends `themechange` to the window whenever it does.
 * @param {HTMLElement} button switches it
 */
export function startTheme(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const ofSystem = () => (system.matches ? "dark" : "light");
  const other = () => (root.dataset.theme === "dark" ? "light" : "dark");
  const apply = () => {
    root.dataset.theme = localStorage.getItem(THEME_KEY) ?? ofSystem();
    button.textContent = other() === "dark" ? "Dark" : "Light";
    button.ariaLabel = `Switch to the ${other()} theme`;
    dispatchEvent(new Event("themechange"));
  };
  button.addEventListener("click", () => {
    if (other() === ofSystem()) localStorage.removeItem(THEME_KEY);
    else localStorage.setItem(THEME_KEY, other());
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}
