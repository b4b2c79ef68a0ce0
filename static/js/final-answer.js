// A page whose answer is final. The one that follows it may look the same.

// The second click of a double click may land on the next page.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target instanceof Element && event.target.closest("form button")) event.preventDefault();
});

// Back may bring the page as it was before its answer.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
