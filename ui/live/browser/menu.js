// On a phone the menu covers the page, and Streamlit leaves it open after a choice.
document.addEventListener("click", ({ target }) => {
  if (target.closest?.("[data-testid=stSidebarNavLink]")) {
    document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
  }
});
