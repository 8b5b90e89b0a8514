// Finding and making elements. The build joins the scripts in the order that Makefile.am gives.
"use strict";

/** In pixels, of the names that are written on a graph. */
const GLYPH_WIDTH = 7.3;

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
function all(parent, selector) {
    return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/**
 * An element that heaptop always writes.
 * @param {ParentNode} parent
 * @param {string} selector
 */
function one(parent, selector) {
    return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/**
 * Text only ever enters the page through textContent, so a name cannot become markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 */
function make(tag, className = "", text = "") {
    return Object.assign(document.createElement(tag), { className, textContent: text });
}

/**
 * @param {string} text
 * @param {() => void} action
 */
function button(text, action, label = text) {
    const element = make("button", "", text);
    element.setAttribute("aria-label", label);
    element.addEventListener("click", action);
    return element;
}

/**
 * Sets the custom properties by which the style places an element.
 * @param {HTMLElement} element
 * @param {Record<string, number>} numbers
 */
function setNumbers(element, numbers) {
    for (const [name, number] of Object.entries(numbers)) {
        element.style.setProperty(`--${name}`, String(number));
    }
    return element;
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/**
 * Leaves the browser's own shortcuts alone.
 * @param {HTMLElement} element
 * @param {Record<string, (event: KeyboardEvent) => void>} actions
 */
function onKeys(element, actions) {
    element.addEventListener("keydown", (event) => {
        if (event.key in actions && !event.ctrlKey && !event.metaKey && !event.altKey) {
            event.preventDefault();
            actions[event.key](event);
        }
    });
}
