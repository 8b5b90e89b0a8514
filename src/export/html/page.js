// Brings the page to life: its graphs, the order of its tables, and the search.
"use strict";

/** @typedef {((text: string) => boolean) | null} Search */

/** @param {HTMLTableCellElement} heading */
function sortBy(heading) {
    const body = one(/** @type {HTMLElement} */ (heading.closest("table")), "tbody");
    const isAscending = heading.getAttribute("aria-sort") === "descending";
    /** @type {(row: HTMLElement) => number} */
    const value = (row) => Number(row.children[heading.cellIndex].getAttribute("data-value"));
    for (const other of all(/** @type {HTMLElement} */ (heading.parentElement), "th")) {
        other.removeAttribute("aria-sort");
    }
    heading.setAttribute("aria-sort", isAscending ? "ascending" : "descending");
    body.append(...all(body, "tr").sort((a, b) => (value(b) - value(a)) * (isAscending ? -1 : 1)));
}

/** @type {(element: HTMLElement) => string} */
const nameOf = (element) => {
    const name = one(element, ".name");
    return `${name.textContent} ${name.title}`;
};

/**
 * Leaves only the rows that match.
 * @param {HTMLElement} body
 * @param {Search} matches
 */
function searchTable(body, matches) {
    for (const row of all(body, "tr")) row.hidden = matches !== null && !matches(nameOf(row));
    body.classList.toggle("unmatched", !body.querySelector("tr:not([hidden])"));
}

/**
 * Leaves the rows that match, the way to them, and what is inside them.
 * @param {HTMLElement} tree
 * @param {Search} matches
 */
function searchTree(tree, matches) {
    for (const row of all(tree, ".row:not(.head)")) {
        row.classList.toggle("found", matches?.(nameOf(row)));
    }
    /** @type {(branch: Element) => boolean} */
    const isFound = (branch) =>
        branch.matches(".found") || !!branch.querySelector(":scope > summary.found");
    /** @type {(branch: Element | null) => boolean} */
    const isInFound = (branch) => !!branch && (isFound(branch) || isInFound(branch.parentElement));
    for (const branch of all(tree, "details, div.row:not(.head)")) {
        const leadsToFound = !!branch.querySelector(
            ":scope > :not(summary).found, :scope details .found",
        );
        branch.hidden = matches !== null && !leadsToFound && !isInFound(branch);
        if (branch instanceof HTMLDetailsElement && leadsToFound) branch.open = true;
    }
    tree.classList.toggle("unmatched", matches !== null && !tree.querySelector(".found"));
}

/** @param {Flame[]} flames */
function addSearch(flames) {
    const input = Object.assign(make("input"), { type: "search", placeholder: "Search" });
    input.setAttribute("aria-label", "Search names");
    input.addEventListener("input", () => {
        const word = input.value.trim().toLowerCase();
        /** @type {Search} */
        const matches = word ? (text) => text.toLowerCase().includes(word) : null;
        for (const body of all(document, "tbody")) searchTable(body, matches);
        for (const tree of all(document, ".tree")) searchTree(tree, matches);
        for (const flame of flames) flame.search(matches);
        for (const entry of all(document, ".legend li")) {
            entry.classList.toggle("found", matches?.(nameOf(entry) + entry.title));
        }
    });
    onKeys(input, {
        Enter: () => {
            const first = document.querySelector(".row.found, i.found, tbody tr:not([hidden])");
            if (first) first.scrollIntoView({ block: "center" });
        },
    });
    document.addEventListener("keydown", (event) => {
        if (event.key !== "/" || event.target === input) return;
        event.preventDefault();
        input.focus({ preventScroll: true });
    });
    one(document, "nav").append(input);
}

/**
 * @param {HTMLElement} finding
 * @param {Chart} chart
 */
function linkToGraph(finding, chart) {
    const layers = chart.layersOf((finding.dataset.bands || "").split(" "));
    if (layers.length === 0) return;
    finding.append(
        button("Show it alone in the graph", () => {
            chart.choose((index) => layers.includes(index));
            one(document, "#graph").scrollIntoView();
            chart.plot.element.focus();
        }),
    );
}

function start() {
    document.body.classList.add("interactive");
    const charts = all(document, ".chart").map((figure) => new Chart(figure));
    const flames = all(document, ".flame").map((figure) => new Flame(figure));
    for (const chart of charts.filter(({ figure }) => figure.matches(".large"))) {
        for (const finding of all(document, "[data-bands]")) linkToGraph(finding, chart);
    }
    for (const heading of /** @type {HTMLTableCellElement[]} */ (all(document, "th.figure"))) {
        heading.replaceChildren(button(heading.textContent || "", () => sortBy(heading)));
    }
    if (document.querySelector(".name")) addSearch(flames);
}

start();
