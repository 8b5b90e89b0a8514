// What a reader does to a graph: point at a moment, zoom, and choose bands.
"use strict";

/** A shorter drag, in pixels, is a click. */
const SHORTEST_DRAG = 8;

class Chart {
    /** @param {HTMLElement} figure */
    constructor(figure) {
        this.figure = figure;
        this.data = /** @type {ChartData} */ (JSON.parse(one(figure, "script").textContent || ""));
        this.entries = all(figure, ".legend li");
        this.boxes = /** @type {HTMLInputElement[]} */ (all(figure, ".legend input"));
        this.plot = new Plot(one(figure, ".plot"), this.data, this.entries);
        /** The knots that can be pointed at. */
        this.samples = this.data.moments.map((_, k) => k).filter((k) => this.data.moments[k]);
        /** @type {number | null} */
        this.knot = null;
        this.restingMoment = one(figure, ".moment").textContent;
        this.clockName = one(figure, ".clock").textContent;
        this.restNames = this.entries.map((entry) => one(entry, ".name").textContent);

        this.cursor = make("span", "cursor");
        this.tip = make("span", "tip");
        this.tip.setAttribute("role", "status");
        this.stretch = Object.assign(make("span", "stretch"), { hidden: true });
        this.total = make("b");
        this.resetButton = button("Reset", () => this.reset());
        this.plot.element.append(this.cursor, this.stretch, this.tip);
        one(figure, ".moment").after(this.total);
        this.addButtons();
        this.listenToPointer();
        this.listenToKeys();
        new ResizeObserver(() => this.draw()).observe(this.plot.element);
    }

    addButtons() {
        const caption = one(this.figure, "figcaption");
        if (this.figure.matches(".large")) {
            caption.append(
                button("−", () => this.zoomBy(2), "Zoom out"),
                button("+", () => this.zoomBy(0.5), "Zoom in"),
            );
            this.figure.append(
                make(
                    "p",
                    "help",
                    "Drag to zoom. Click a name to draw or hide it. On the graph, ← and → move, " +
                        "+ and − zoom, and Esc resets.",
                ),
            );
        }
        caption.append(this.resetButton);
        this.entries.forEach((entry, index) => {
            this.boxes[index].disabled = this.entries.length === 1;
            this.boxes[index].addEventListener("change", () =>
                this.choose((i) => this.boxes[i].checked),
            );
            if (this.entries.length > 2 && this.data.layers[index].part !== "context") {
                entry.append(
                    button(
                        "only",
                        () => this.choose((i) => i === index),
                        `Draw only ${one(entry, ".name").textContent}`,
                    ),
                );
            }
        });
    }

    listenToPointer() {
        const { element } = this.plot;
        /** @type {(event: PointerEvent) => {x: number, y: number}} */
        const place = (event) => {
            const box = element.getBoundingClientRect();
            return {
                x: clamp((event.clientX - box.left) / box.width, 0, 1),
                y: (box.bottom - event.clientY) / box.height,
            };
        };
        /** @type {number | null} Where a drag began. */
        let start = null;
        const endDrag = () => {
            start = null;
            this.stretch.hidden = true;
        };
        /** @type {(event: PointerEvent) => void} */
        const move = (event) => {
            const { x, y } = place(event);
            const areas = this.plot.areas().filter((area) => this.plot.heightAt(area, x) >= y);
            this.point(
                this.nearestSample(x),
                areas.length > 0 ? areas[areas.length - 1].index : -1,
            );
            if (start === null) return;
            const size = Math.abs(x - start);
            this.stretch.hidden = size * element.clientWidth < SHORTEST_DRAG;
            setNumbers(this.stretch, { at: Math.min(x, start), size });
        };
        element.addEventListener("pointermove", move);
        element.addEventListener("pointerdown", (event) => {
            if (event.button !== 0) return;
            element.setPointerCapture(event.pointerId);
            start = place(event).x;
            move(event);
        });
        element.addEventListener("pointerup", (event) => {
            const { x } = place(event);
            const { from, span } = this.plot;
            if (start !== null && !this.stretch.hidden) {
                this.zoomTo(from + span * Math.min(x, start), span * Math.abs(x - start));
            }
            endDrag();
        });
        element.addEventListener("pointercancel", endDrag);
        // A finger leaves the graph whenever it is lifted, and its reading should stay.
        element.addEventListener("pointerleave", (event) => {
            if (event.pointerType !== "touch") this.point(null);
        });
        element.addEventListener("dblclick", () => this.zoomTo(0, 1));
    }

    listenToKeys() {
        const { element } = this.plot;
        element.tabIndex = 0;
        element.setAttribute("role", "application");
        element.setAttribute("aria-label", "Graph. The arrow keys move over its samples.");
        element.addEventListener("blur", () => this.point(null));
        onKeys(element, {
            ArrowLeft: (event) => this.step(event.shiftKey ? -20 : -1),
            ArrowRight: (event) => this.step(event.shiftKey ? 20 : 1),
            Home: () => this.step(-Infinity),
            End: () => this.step(Infinity),
            "+": () => this.zoomBy(0.5),
            "=": () => this.zoomBy(0.5),
            "-": () => this.zoomBy(2),
            Escape: () => this.reset(),
        });
    }

    /**
     * Among those on the plot; null if there are none.
     * @param {number} across
     */
    nearestSample(across) {
        /** @type {(knot: number) => number} */
        const distance = (knot) => Math.abs(this.plot.across(knot) - across);
        return this.samplesShown().reduce(
            (best, knot) => (best === null || distance(knot) < distance(best) ? knot : best),
            /** @type {number | null} */ (null),
        );
    }

    samplesShown() {
        return this.samples.filter((knot) => Math.abs(this.plot.across(knot) - 0.5) <= 0.5 + 1e-9);
    }

    /**
     * Moves the cursor by so many samples, and the stretch along with it.
     * @param {number} count
     */
    step(count) {
        const knot = this.knot === null ? this.nearestSample(0.5) : this.knot;
        const index = (knot === null ? 0 : this.samples.indexOf(knot)) + count;
        if (this.samples.length === 0) return;
        this.knot = this.samples[clamp(index, 0, this.samples.length - 1)];
        const at = this.plot.positions[this.knot];
        this.zoomTo(clamp(this.plot.from, at - this.plot.span, at), this.plot.span);
    }

    /**
     * Around the cursor, or else the middle.
     * @param {number} factor
     */
    zoomBy(factor) {
        const { from, span } = this.plot;
        const across = this.knot === null ? 0.5 : this.plot.across(this.knot);
        const next = this.allowedSpan(span * factor);
        this.zoomTo(from + across * (span - next), next);
    }

    /**
     * It ends where the page has no finer ticks.
     * @param {number} span
     */
    allowedSpan(span) {
        return clamp(span, 2 ** -(this.data.times.length - 1), 1);
    }

    /**
     * @param {number} from
     * @param {number} span
     */
    zoomTo(from, span) {
        this.plot.span = this.allowedSpan(span);
        this.plot.from = clamp(from - (this.plot.span - span) / 2, 0, 1 - this.plot.span);
        this.draw();
    }

    /** @param {(index: number) => boolean} isChosen */
    choose(isChosen) {
        this.plot.chosen = this.boxes.map((box, index) => (box.checked = isChosen(index)));
        this.draw();
    }

    /**
     * The layers of those bands that the graph has.
     * @param {string[]} bands
     */
    layersOf(bands) {
        return this.entries
            .map((_, index) => index)
            .filter((index) => bands.includes(this.entries[index].dataset.band || ""));
    }

    reset() {
        this.zoomTo(0, 1);
        this.choose((index) => this.boxes[index].defaultChecked);
    }

    /**
     * Puts the figures of a moment in the legend.
     * @param {number | null} knot
     * @param {number} pointed The layer under the pointer, or -1.
     */
    point(knot, pointed = -1) {
        const { layers, moments, multiples } = this.data;
        /** @type {(value: number, isEstimate: boolean) => string} */
        const amount = (value, isEstimate) =>
            Number.isNaN(value) ? "" : (isEstimate ? "~" : "") + formatAmount(value, multiples);
        const figures = layers.map((layer, i) =>
            amount(this.plot.value(i, knot), layer.isEstimate),
        );
        const bands = layers.filter((layer) => layer.part !== "context");
        const addsUp = bands.length > 1 && bands.every((layer) => layer.shape === "area");
        this.knot = knot;
        this.entries.forEach((entry, index) => {
            one(entry, ".value").textContent = figures[index];
            entry.classList.toggle("current", index === pointed);
        });
        one(this.figure, ".moment").textContent =
            knot === null ? this.restingMoment : `at ${moments[knot]}`;
        this.total.textContent = addsUp ? amount(this.plot.total(knot), false) : "";
        this.cursor.hidden = this.tip.hidden = knot === null;
        if (knot === null) return;

        const name = pointed < 0 ? "" : `${one(this.entries[pointed], ".name").textContent}  `;
        const figure = pointed >= 0 ? figures[pointed] : this.total.textContent || figures[0];
        this.tip.textContent = `${name}${figure} at ${moments[knot]}`;
        setNumbers(this.cursor, { at: this.plot.across(knot) });
        setNumbers(this.tip, { at: this.plot.across(knot) });
    }

    draw() {
        const { layers, moments } = this.data;
        const { chosen, span } = this.plot;
        const isSplit = layers.some((layer, i) => layer.part === "extra" && chosen[i]);
        const rest = layers.findIndex((layer) => layer.part === "rest");
        if (rest >= 0) {
            one(this.entries[rest], ".name").textContent = isSplit
                ? "the rest"
                : this.restNames[rest];
        }
        this.plot.draw();
        const shown = this.samplesShown();
        one(this.figure, ".clock").textContent =
            span < 1 && shown.length > 1
                ? `${moments[shown[0]]} to ${moments[shown[shown.length - 1]]}`
                : this.clockName;
        this.resetButton.disabled =
            span === 1 && this.boxes.every((box) => box.checked === box.defaultChecked);
        this.point(this.knot !== null && shown.includes(this.knot) ? this.knot : null);
    }
}
