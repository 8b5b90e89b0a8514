// Draws a graph again from the numbers of chart_data.c, for a stretch of time and some of its layers.
"use strict";

/**
 * @typedef {[position: number, label: string]} Tick
 * @typedef {{low: number, high: number, isLog: boolean, ticks: Tick[]}} Scale
 * @typedef {[least: number, size: number, suffix: string]} Multiple
 *
 * @typedef {object} Layer
 * @property {"area" | "line" | "haze"} shape
 * @property {"band" | "rest" | "extra" | "context"} part An extra is in the rest until it is chosen.
 * @property {boolean} isEstimate
 * @property {number | null} resting Its figure while nothing is pointed at.
 * @property {(number | null)[]} values By knot.
 *
 * @typedef {object} ChartData
 * @property {boolean} isPercent
 * @property {Multiple[]} multiples
 * @property {Scale[]} scales From the largest down.
 * @property {Tick[][]} times From the coarsest on.
 * @property {number} width
 * @property {number[]} knots From 0 to width - 1.
 * @property {string[]} moments By knot; empty where there is no sample.
 * @property {Layer[]} layers
 *
 * @typedef {{index: number, tops: number[]}} Outline
 */

const SVG_HEIGHT = 1000;
/** A haze is cut off at this many times the stack, which must stay readable. */
const TALLEST_HAZE = 4;
/** In pixels. */
const TICKS_APART = 72,
    NAME_HEIGHT = 17;

/**
 * Three digits, as heaptop writes an amount.
 * @param {number} value
 * @param {Multiple[]} multiples
 */
function formatAmount(value, multiples) {
    const reached = multiples.filter(([least]) => least <= (Math.abs(value) || 1));
    const [, size, suffix] = reached[reached.length - 1];
    const scaled = value / size;
    const magnitude = Math.abs(scaled);
    if (magnitude > 0 && magnitude < 1) return Number(scaled.toPrecision(3)) + suffix;
    const isWhole = size === 1 && Number.isInteger(scaled);
    const places = isWhole || magnitude >= 99.95 ? 0 : magnitude >= 9.995 ? 1 : 2;
    // C rounds an exact half to the even digit, and toFixed rounds it up.
    const isTie = (magnitude * 2 ** (places + 1)) % 2 === 1;
    const rounded = isTie ? (2 * Math.round((scaled * 10 ** places) / 2)) / 10 ** places : scaled;
    return rounded.toFixed(places) + suffix;
}

class Plot {
    /**
     * @param {HTMLElement} element
     * @param {ChartData} data
     * @param {HTMLElement[]} entries Of the legend, by layer.
     */
    constructor(element, data, entries) {
        this.element = element;
        this.data = data;
        this.entries = entries;
        this.positions = data.knots.map((x) => x / (data.width - 1));
        this.chosen = data.layers.map((layer) => layer.part !== "extra");
        /** The stretch that is shown, as parts of the whole time. */
        this.from = 0;
        this.span = 1;
        this.scale = data.scales[0];
        /** @type {Outline[]} From the back to the front. */
        this.outlines = [];
        this.names = make("div", "names");
        one(element, "svg").after(this.names);
    }

    /**
     * NaN where there is no data.
     * @param {number} index Of the layer.
     * @param {number | null} knot Null for the resting figure.
     * @returns {number}
     */
    value(index, knot) {
        const { layers } = this.data;
        const stored = knot === null ? layers[index].resting : layers[index].values[knot];
        let value = stored === null ? NaN : stored;
        for (let i = 0; layers[index].part === "rest" && i < layers.length; i++) {
            if (layers[i].part === "extra" && this.chosen[i]) {
                value = Math.max(value - this.value(i, knot), 0);
            }
        }
        return value;
    }

    /**
     * The sum of all bands, drawn or not.
     * @param {number | null} knot
     */
    total(knot) {
        return this.data.layers.reduce((sum, layer, i) => {
            const counts = layer.part === "extra" ? this.chosen[i] : layer.part !== "context";
            return counts ? sum + this.value(i, knot) : sum;
        }, 0);
    }

    /** Works out how high each chosen layer reaches at each knot. */
    stack() {
        const { layers, isPercent } = this.data;
        const wholes = this.positions.map((_, k) => (isPercent ? this.total(k) / 100 : 1));
        /** @type {(shape: string) => number[]} */
        const chosen = (shape) =>
            layers.map((_, i) => i).filter((i) => this.chosen[i] && layers[i].shape === shape);
        const areas = chosen("area");
        // A band that is taken out of the rest lies next to it.
        const rest = areas.findIndex((i) => layers[i].part === "rest");
        if (rest > 0) areas.push(...areas.splice(rest, 1));

        let below = this.positions.map(() => 0);
        const stacked = [...areas.reverse(), ...chosen("haze")].map((index) => {
            below = below.map((base, k) => {
                const value = this.value(index, k);
                const height = value > 0 ? value / wholes[k] : 0;
                return Number.isNaN(value) && layers[index].shape === "area" ? NaN : base + height;
            });
            return { index, tops: below };
        });
        const lines = chosen("line").map((index) => ({
            index,
            tops: wholes.map((whole, k) => this.value(index, k) / whole),
        }));
        this.outlines = [...stacked.reverse(), ...lines];
    }

    /** The knots on the plot, and the next one beyond each edge. */
    visibleKnots() {
        const { positions, from, span } = this;
        const last = positions.length - 1;
        return positions
            .map((_, k) => k)
            .filter(
                (k) =>
                    positions[Math.min(k + 1, last)] > from &&
                    positions[Math.max(k - 1, 0)] < from + span,
            );
    }

    /**
     * The smallest of heaptop's scales that holds what is shown.
     * @param {number[]} knots
     */
    chooseScale(knots) {
        let solid = 0;
        let haze = 0;
        for (const { index, tops } of this.outlines) {
            const top = Math.max(0, ...knots.map((k) => tops[k] || 0));
            if (this.data.layers[index].shape === "haze") haze = Math.max(haze, top);
            else solid = Math.max(solid, top);
        }
        const high = Math.max(solid, Math.min(haze, TALLEST_HAZE * solid || haze));
        const fitting = this.data.scales.filter((scale) => high > 0 && scale.high >= high);
        this.scale = fitting.pop() || this.data.scales[0];
    }

    /**
     * From 0 at the bottom to 1 at the top.
     * @param {number} value
     */
    height(value) {
        const { low, high, isLog } = this.scale;
        if (!isLog) return clamp((value - low) / (high - low), 0, 1);
        return value > low ? Math.min(Math.log(value / low) / Math.log(high / low), 1) : 0;
    }

    /**
     * From 0 at the left edge to 1 at the right.
     * @param {number} knot
     */
    across(knot) {
        return (this.positions[knot] - this.from) / this.span;
    }

    /**
     * @param {Outline} outline
     * @param {number[]} knots
     */
    path({ index, tops }, knots) {
        const known = knots.filter((k) => !Number.isNaN(tops[k]));
        const xs = known.map((k) => this.across(k) * (this.data.width - 1));
        const points = known.map((k, i) => `${xs[i]} ${(1 - this.height(tops[k])) * SVG_HEIGHT}`);
        if (this.data.layers[index].shape !== "line" && known.length > 0) {
            points.unshift(`${xs[0]} ${SVG_HEIGHT}`);
            points.push(`${xs[xs.length - 1]} ${SVG_HEIGHT}`);
        }
        const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
        path.setAttribute("class", this.entries[index].className);
        path.style.cssText = this.entries[index].style.cssText;
        if (points.length > 0) path.setAttribute("d", `M${points.join(" ")}`);
        return path;
    }

    /**
     * The finest ticks whose labels have room.
     * @param {number} pixels The plot's width.
     */
    timeTicks(pixels) {
        const { times } = this.data;
        const least = (TICKS_APART / pixels) * this.span;
        const roomy = times.filter((ticks, i) => i === 0 || ticks.length * least <= 1);
        let previous = -Infinity;
        return roomy[roomy.length - 1].filter(([at]) => {
            if (at < this.from || at > this.from + this.span || at - previous < least * 0.7) {
                return false;
            }
            previous = at;
            return true;
        });
    }

    /**
     * Its height at any place across the plot.
     * @param {Outline | undefined} outline
     * @param {number} across
     */
    heightAt(outline, across) {
        if (!outline) return 0;
        const at = this.from + across * this.span;
        const next = Math.max(
            this.positions.findIndex((position) => position >= at),
            1,
        );
        const [left, right] = [this.positions[next - 1], this.positions[next]];
        const [before, after] = [outline.tops[next - 1], outline.tops[next]];
        return this.height(before + ((after - before) * (at - left)) / (right - left));
    }

    /** From the top down. */
    areas() {
        return this.outlines.filter(({ index }) => this.data.layers[index].shape !== "line");
    }

    /**
     * Writes each band's name where the band leaves it the most room.
     * @param {DOMRect} box
     */
    drawNames(box) {
        const steps = 96;
        const areas = this.areas();
        const edges = [...areas, undefined].map((outline) =>
            Array.from({ length: steps }, (_, step) => this.heightAt(outline, step / steps)),
        );
        this.names.replaceChildren();
        areas.forEach(({ index }, i) => {
            const text = one(this.entries[index], ".name").textContent || "";
            const length = Math.ceil((((text.length + 3) * GLYPH_WIDTH) / box.width) * steps) + 1;
            const name = make("span", this.entries[index].className, text);
            let best = 0;
            for (let start = 0; start + length <= steps; start++) {
                const top = Math.min(...edges[i].slice(start, start + length));
                const bottom = Math.max(...edges[i + 1].slice(start, start + length));
                const middle = (start + (length - 1) / 2) / steps;
                const room = (top - bottom) * box.height;
                const score = Math.min(room, 4 * NAME_HEIGHT) - Math.abs(middle - 0.5);
                if (room < NAME_HEIGHT || !(score > best)) continue;
                best = score;
                name.style.cssText = `left:${middle * 100}%;top:${100 - (top + bottom) * 50}%`;
            }
            if (best > 0 && areas.length > 1) this.names.append(name);
        });
    }

    draw() {
        const box = this.element.getBoundingClientRect();
        const knots = this.visibleKnots();
        /** @type {(tick: Tick) => HTMLElement} */
        const label = ([at, text]) => setNumbers(make("span", "", text), { at });
        this.stack();
        this.chooseScale(knots);
        setNumbers(this.element, { from: this.from, span: this.span });
        one(this.element, "svg").replaceChildren(...this.outlines.map((o) => this.path(o, knots)));
        one(this.element, ".scale").replaceChildren(...this.scale.ticks.map(label));
        one(this.element, ".times").replaceChildren(...this.timeTicks(box.width).map(label));
        this.drawNames(box);
    }
}
