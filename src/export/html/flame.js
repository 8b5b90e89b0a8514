// Zooming and searching in the flame graph that flame.c has laid out.
"use strict";

/**
 * @typedef {object} Box
 * @property {HTMLElement} element
 * @property {string} name
 * @property {string} label Its name, shortened for the whole graph.
 * @property {string} figures
 * @property {number} at
 * @property {number} size
 * @property {number} row
 */

/** A narrower box, as a part of the width, has no gap beside it. */
const THIN = 0.002;

/**
 * Whether the inner one is the outer one or is called by it.
 * @type {(a: Box, b: Box) => boolean}
 */
const holds = (outer, inner) =>
    inner.row >= outer.row &&
    Math.abs(inner.at + inner.size / 2 - outer.at - outer.size / 2) < outer.size / 2;

class Flame {
    /** @param {HTMLElement} figure */
    constructor(figure) {
        this.figure = figure;
        /** @type {Box[]} Callers come first. */
        this.boxes = all(figure, "i").map((element) => {
            const [name, figures] = element.title.split("\n");
            return {
                element,
                name,
                figures,
                label: element.textContent || "",
                at: parseFloat(element.style.marginLeft) / 100,
                size: parseFloat(element.style.width) / 100,
                row: Number(element.style.gridRowStart),
            };
        });
        this.root = this.current = this.boxes[0];
        this.status = make("p", "status");
        this.status.setAttribute("role", "status");
        this.matches = make("span", "help");
        this.resetButton = button("Reset", () => this.zoom(this.root));
        this.resetButton.disabled = true;
        one(figure, "figcaption").append(this.matches, this.resetButton);
        figure.append(
            this.status,
            make(
                "p",
                "help",
                "Click a frame to zoom. On the graph, the arrow keys move, Enter zooms, and Esc resets.",
            ),
        );
        this.listen(one(figure, ".scroll"));
        this.describe(this.root);
    }

    /** @param {HTMLElement} area */
    listen(area) {
        /** @type {(action: (box: Box) => void) => (event: Event) => void} */
        const onBox = (action) => (event) => {
            const box = this.boxes.find(({ element }) => element === event.target);
            if (box) action(box);
        };
        area.addEventListener(
            "pointermove",
            onBox((box) => this.select(box)),
        );
        area.addEventListener(
            "click",
            onBox((box) => this.zoom(box)),
        );
        area.setAttribute("role", "application");
        onKeys(area, {
            ArrowUp: () => this.move(this.row(-1).find((box) => holds(box, this.current))),
            ArrowDown: () => this.move(this.row(1).find((box) => holds(this.current, box))),
            ArrowLeft: () =>
                this.move(
                    this.row(0)
                        .filter((box) => box.at < this.current.at)
                        .pop(),
                ),
            ArrowRight: () => this.move(this.row(0).find((box) => box.at > this.current.at)),
            Enter: () => this.zoom(this.current),
            Escape: () => this.zoom(this.root),
        });
    }

    /**
     * What is shown so many rows below the current box.
     * @param {number} offset
     */
    row(offset) {
        return this.boxes.filter(
            (box) => box.row === this.current.row + offset && !box.element.hidden,
        );
    }

    /** @param {Box | undefined} box */
    move(box) {
        this.select(box || this.current);
        this.current.element.scrollIntoView({ block: "nearest" });
    }

    /** @param {Box} box */
    describe(box) {
        this.status.replaceChildren(make("b", "name", box.name), make("span", "", box.figures));
    }

    /** @param {Box} box */
    select(box) {
        this.current.element.classList.remove("current");
        this.current = box;
        // The status line says the same at once.
        box.element.removeAttribute("title");
        box.element.classList.add("current");
        this.describe(box);
    }

    /** @param {Box} top */
    zoom(top) {
        const cells = this.figure.clientWidth / GLYPH_WIDTH;

        for (const box of this.boxes) {
            const isCaller = box !== top && holds(box, top);
            box.element.hidden = !isCaller && !holds(top, box);
            box.element.classList.toggle("caller", isCaller);
            if (box.element.hidden) continue;
            const size = Math.min(box.size / top.size, 1);
            const room = size * cells;
            box.element.style.marginLeft = `${Math.max((box.at - top.at) / top.size, 0) * 100}%`;
            box.element.style.width = `${size * 100}%`;
            box.element.classList.toggle("thin", size < THIN);
            const name = box.name.length > room ? box.element.dataset.short || box.name : box.name;
            box.element.textContent = top === this.root ? box.label : room < 4 ? "" : name;
        }
        this.resetButton.disabled = top === this.root;
        if (this.current.element.hidden) this.select(top);
    }

    /** @param {((text: string) => boolean) | null} matches */
    search(matches) {
        const found = new Set(this.boxes.filter((box) => matches?.(box.name)));
        for (const box of this.boxes) box.element.classList.toggle("found", found.has(box));
        this.figure.classList.toggle("searched", matches !== null);
        this.matches.textContent = matches ? `${found.size} found` : "";
    }
}
