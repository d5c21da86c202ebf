const filters = document.getElementById("filters");
const claims = [...document.querySelectorAll(".claim")];
const links = [...document.querySelectorAll("a[href^='#']")];

const chosen = () => Object.fromEntries(new FormData(filters));

function filter(wanted) {
  for (const select of filters.querySelectorAll("select")) select.value = wanted[select.name] ?? "";
  const tests = Object.entries(chosen()).filter(([, value]) => value);
  for (const claim of claims) claim.hidden = !tests.every(([name, value]) => claim.dataset[name] === value);
  const shown = claims.filter((claim) => !claim.hidden).length;
  document.getElementById("count").textContent = `${shown} of ${claims.length}`;
}

function unfold(element) {
  for (let at = element.closest("details"); at; at = at.parentElement.closest("details")) at.open = true;
}

function target() {
  try {
    return document.getElementById(decodeURIComponent(location.hash.slice(1)));
  } catch {
    return null; // a malformed address
  }
}

function reveal() {
  const element = target();
  if (element) {
    if (element.hidden) filter({});
    unfold(element);
    element.scrollIntoView();
    if (!element.matches("details")) element.tabIndex = -1;
    (element.querySelector(":scope > summary") ?? element).focus({ preventScroll: true });
  }
  history.replaceState({ filters: chosen() }, "");
}

// Following a link can unfold or unhide what lies above it, so a place is kept as a link's height.
function restore() {
  const { filters: wanted, link, top } = history.state ?? {};
  filter(wanted ?? chosen());
  if (!links[link]) return reveal();
  unfold(links[link]);
  scrollBy(0, links[link].getBoundingClientRect().top - top);
  links[link].focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const place = { link: links.indexOf(link), top: link.getBoundingClientRect().top };
  history.replaceState({ filters: chosen(), ...place }, "");
  history.scrollRestoration = "manual";
  history.pushState(null, "", link.getAttribute("href"));
  history.scrollRestoration = "auto";
  reveal();
});

filters.addEventListener("change", () => {
  filter(chosen());
  // The claim in the address may now be hidden, and must not undo the filter on a reload.
  history.replaceState({ filters: chosen() }, "", "#claims");
});

// For browsers whose style sheets cannot unfold.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const details of folded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of folded) details.open = false;
});

addEventListener("popstate", restore);
restore();
