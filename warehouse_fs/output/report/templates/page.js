// Sorting and filtering. The page is whole without them, and they only move and hide what is there.
const FIRST_SHOWN = 100;
const all = (selector) => [...document.querySelectorAll(selector)];
const search = document.getElementById("search");
const chips = all(".chips button");
const lists = all(".list");
const collator = new Intl.Collator("en", { numeric: true });

function refresh() {
  const text = search.value.trim().toLowerCase();
  const verdicts = chips.filter((chip) => chip.getAttribute("aria-pressed") === "true").map((chip) => chip.value);
  const matches = ({ dataset }) =>
    dataset.name.toLowerCase().includes(text) &&
    (!verdicts.length || dataset.verdicts.split(",").some((verdict) => verdicts.includes(verdict)));
  for (const list of lists) filter(list, matches);
  const terms = [text && `“${text}”`, verdicts.join(" or ")].filter(Boolean).join(", ");
  document.getElementById("status").textContent =
    terms && `Filtered to ${countNames(".list > :not([hidden])")} of ${countNames(".list > *")}: ${terms}`;
  document.body.classList.toggle("asks-for-noise", verdicts.includes("noise") || Boolean(text));
}

// A column may be in one section only. A plain page's rows may be alike, so each of those counts.
function countNames(selector) {
  const names = all(selector).map((item) => item.dataset.name);
  return lists.length > 1 ? new Set(names).size : names.length;
}

function filter(list, matches) {
  let shown = 0;
  for (const item of list.children) {
    const isMatch = matches(item);
    if (isMatch) shown += 1;
    item.toggleAttribute("hidden", !isMatch);
    item.toggleAttribute("data-beyond", shown > FIRST_SHOWN && !list.dataset.whole);
  }
  const more = moreButton(list);
  more.hidden = shown <= FIRST_SHOWN || Boolean(list.dataset.whole);
  more.textContent = `Show all ${shown.toLocaleString("en")}`;
}

function moreButton(list) {
  return (list.closest(".wide") ?? list).nextElementSibling;
}

// Numbers start with the largest, and ranks and text with the first. Empty cells go last either way.
function sort(heading) {
  const list = heading.closest("table").tBodies[0];
  const isNumber = heading.matches(".n");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : heading.matches(".n:not(.rank)");
  for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const compare = isNumber ? (a, b) => a.replace("inf", "Infinity") - b.replace("inf", "Infinity") : collator.compare;
  const keyed = [...list.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: cell.dataset.sort ?? cell.textContent };
  });
  keyed.sort((a, b) => !a.key - !b.key || compare(a.key, b.key) * (descending ? -1 : 1));
  list.replaceChildren();
  for (const { row } of keyed) list.append(row);
  refresh();
}

search.addEventListener("input", refresh);
// After Back, a browser may fill the search box only once the page has loaded.
window.addEventListener("pageshow", () => setTimeout(refresh));
for (const button of all("th button")) button.addEventListener("click", () => sort(button.parentNode));
for (const chip of chips) {
  chip.addEventListener("click", () => {
    chip.setAttribute("aria-pressed", chip.getAttribute("aria-pressed") === "false");
    refresh();
  });
}
for (const list of lists) {
  moreButton(list).addEventListener("click", () => {
    list.dataset.whole = "true";
    refresh();
  });
}
refresh();
