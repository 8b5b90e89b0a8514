// browse.js CHROMIUM: reads the pages that tests/browser.test has written into the current directory,
// with a mouse, a finger and the keys. NODE_PATH must lead to playwright-core.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };
const pages = fs.readdirSync(".").filter((file) => file.endsWith(".html"));
let browser;

before(async () => {
    browser = await chromium.launch({
        executablePath: process.argv[2],
        args: ["--disable-gpu", "--disable-quic"],
    });
});
after(() => browser.close());

/** Every visit fails on a request, a dialogue, a script's error or a complaint of the browser. */
async function visit(file, options, actions) {
    const context = await browser.newContext({
        viewport: { width: 1280, height: 900 },
        ...options,
    });
    const page = await context.newPage();
    const url = pathToFileURL(file).href;
    const faults = [];
    page.on("request", (request) => request.url() === url || faults.push(request.url()));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => faults.push(message.text()));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    await page.goto(url);
    if (options.javaScriptEnabled !== false) {
        await page.evaluate(
            () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
        );
    }
    const result = await actions(page);
    await context.close();
    assert.deepEqual(faults, [], file);
    return result;
}

/** Of the elements that can be seen. */
const texts = (page, selector) => page.locator(`${selector}:visible`).allTextContents();
const text = (page, selector) => page.locator(selector).first().textContent();
const expect = async (page, selector, wanted) =>
    assert.deepEqual(await texts(page, selector), wanted);

/** The point of the main graph that is so far across and up, as parts of its size. */
async function spot(page, across, up) {
    const plot = page.locator("#graph .plot");
    await plot.scrollIntoViewIfNeeded();
    const box = await plot.boundingBox();
    return [box.x + across * box.width, box.y + (1 - up) * box.height];
}

/** The legends' figures and the scales as they are seen, and how high each path reaches. */
const drawing = (page) =>
    page.evaluate(() => ({
        words: [
            ...document.querySelectorAll(".legend .value, .legend .moment, .large .scale span"),
        ].map((element) => element.textContent),
        tops: [...document.querySelectorAll(".large path")].map((path) => path.getBBox().y),
    }));

test("every page fits a phone, and its script draws and writes what heaptop did", async () => {
    assert.ok(pages.length > 20);
    for (const file of pages) {
        const without = await visit(file, { javaScriptEnabled: false }, drawing);
        await visit(file, PHONE, async (page) => {
            const drawn = await drawing(page);
            assert.deepEqual(drawn.words, without.words, file);
            assert.equal(drawn.tops.length, without.tops.length, file);
            assert.ok(
                drawn.tops.every((top, i) => Math.abs(top - without.tops[i]) <= 1),
                file,
            );
            assert.equal(
                await page.evaluate(() => document.documentElement.scrollWidth),
                360,
                file,
            );
        });
    }
});

test("without scripts, the findings, the graph and the owners can be read", () =>
    visit("tickets.html", { javaScriptEnabled: false }, async (page) => {
        assert.match(await text(page, ".finding h3"), /^Leak: Server\.pending keeps/);
        assert.ok((await texts(page, "#graph .legend .name")).includes("Server.pending"));
        assert.ok((await page.locator("#graph path").first().boundingBox()).height > 100);
        await expect(page, "button", []);
        await page.locator(".tree summary").first().click();
        assert.ok(!(await texts(page, ".tree b")).includes("pending"));
    }));

test("the paper follows the reader's scheme", async () => {
    const paper = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await visit("steps.html", { colorScheme: "light" }, paper), "rgb(246, 247, 249)");
    assert.equal(await visit("steps.html", { colorScheme: "dark" }, paper), "rgb(17, 19, 24)");
});

test("the policy forbids a request", async () => {
    const page = await browser.newPage();
    await page.goto(pathToFileURL("steps.html").href);
    const directive = await page.evaluate(
        () =>
            new Promise((done) => {
                document.addEventListener("securitypolicyviolation", (e) =>
                    done(e.effectiveDirective),
                );
                fetch("data:,").then(
                    () => done("fetched"),
                    () => {},
                );
            }),
    );
    assert.equal(directive, "connect-src");
    await page.close();
});

// In steps.html, at t seconds of 0 to 100, leaky has t KiB, steady 40 KiB and tiny 8 B.

test("the pointer reads a moment, and a drag zooms", () =>
    visit("steps.html", {}, async (page) => {
        await page.mouse.move(...(await spot(page, 0.25, 0.35)));
        await expect(page, ".tip", ["leaky  25.0 KiB at 25 s"]);
        await expect(page, ".legend .value", ["25.0 KiB", "40.0 KiB", "8 B", "8 B"]);
        await expect(page, ".legend > p b", ["65.0 KiB"]);

        await page.mouse.move(...(await spot(page, 0.095, 0.5)));
        await page.mouse.down();
        await page.mouse.move(...(await spot(page, 0.205, 0.5)));
        await page.mouse.up();
        await expect(page, ".clock", ["10 s to 20 s"]);
        assert.ok((await texts(page, ".times span")).includes("12 s"));
        assert.ok(!(await texts(page, ".scale span")).some((label) => parseInt(label, 10) > 80));
        await page.locator("#graph").getByRole("button", { name: "Reset" }).click();
        await expect(page, ".clock", ["mutator time"]);
    }));

test("a finger reads a moment", () =>
    visit("steps.html", PHONE, async (page) => {
        await page.touchscreen.tap(...(await spot(page, 0.5, 0.1)));
        await expect(page, ".tip", ["steady  40.0 KiB at 50 s"]);
    }));

test("the keys do the same", () =>
    visit("steps.html", {}, async (page) => {
        for (let tabs = 0; (await page.locator(".plot:focus").count()) === 0; tabs++) {
            assert.ok(tabs < 20);
            await page.keyboard.press("Tab");
        }
        for (const key of ["Home", "ArrowRight", "Shift+ArrowRight"])
            await page.keyboard.press(key);
        await expect(page, ".tip", ["61.0 KiB at 21 s"]);
        for (const key of ["End", "+", "+"]) await page.keyboard.press(key);
        assert.match(await text(page, ".clock"), /^7[56] s to 100 s$/);
        await page.keyboard.press("Escape");
        await expect(page, ".clock", ["mutator time"]);
        for (const key of ["Tab", "Space"]) await page.keyboard.press(key);
        assert.equal(await page.locator("#graph path").count(), 2);
    }));

test("bands are chosen in the legend, or by a finding", () =>
    visit("steps.html", {}, async (page) => {
        await page.getByRole("checkbox", { name: "tiny" }).check();
        await expect(page, ".legend .name", ["leaky", "steady", "the rest", "tiny"]);
        await expect(page, ".legend .value", ["100 KiB", "40.0 KiB", "0 B", "8 B"]);
        await expect(page, ".legend > p b", ["140 KiB"]);
        await page.getByRole("button", { name: "Draw only tiny" }).click();
        assert.ok((await texts(page, ".scale span")).every((label) => !label.includes("KiB")));
        await page.locator(".finding button").click();
        await expect(page, ".legend li:has(:checked) .name", ["leaky"]);
    }));

test("a table sorts by its figures", () =>
    visit("steps.html", {}, async (page) => {
        const first = async () => (await text(page, "#bands tbody .name")).split(" ")[0];
        await page.getByRole("button", { name: "peak" }).click();
        assert.equal(await first(), "leaky");
        await page.getByRole("button", { name: "peak" }).click();
        assert.equal(await first(), "tiny");
    }));

test("the flame graph zooms, by click and by key", () =>
    visit("calls.html", {}, async (page) => {
        const width = async (name) =>
            (await page.locator(`i:text-is("${name}")`).boundingBox()).width;
        const whole = await width("all");
        assert.ok(Math.abs((await width("emit")) - 0.09 * whole) < 2);
        await page.locator("i", { hasText: "check" }).click();
        await expect(page, ".flame i", ["all", "main", "check", "unify"]);
        assert.equal(await width("check"), whole);
        assert.match(await text(page, ".status"), /^checktotal 90000 \(90%\), self 30000/);

        for (const key of ["Escape", "ArrowRight", "ArrowRight", "Enter"])
            await page.keyboard.press(key);
        await expect(page, ".flame i", ["all", "main", "parse", "lex"]);
    }));

test("the search finds frames, however narrow", () =>
    visit("calls.html", {}, async (page) => {
        await page.keyboard.press("/");
        await page.keyboard.type("LEX");
        await expect(page, "#frames tbody .name", ["lex"]);
        assert.equal(await page.locator("i.found:visible").count(), 1);
        await page.keyboard.type("?");
        assert.equal(await page.locator("#frames .unmatched").count(), 1);
    }));

test("the search opens the way to an owner", () =>
    visit("tickets.html", {}, async (page) => {
        await page.locator(".tree summary").first().click();
        await page.getByRole("searchbox").fill("Server.sessions");
        await expect(page, ".tree .found b", ["sessions"]);
        assert.ok(!(await texts(page, ".tree b")).includes("pending"));
        await page.getByRole("searchbox").fill("");
        assert.ok((await texts(page, ".tree b")).includes("pending"));
    }));

test("names stay text, whatever is done with them", async () => {
    const names = fs.readFileSync("hostile-names", "utf8").trimEnd().split("\n");
    for (const file of ["hostile-bands.html", "hostile-frames.html"]) {
        await visit(file, {}, async (page) => {
            const listed = (await page.locator("tbody th").allTextContents()).join("\n");
            for (const name of names) {
                assert.ok(listed.includes(name), name);
                await page.getByRole("searchbox").fill(name);
                assert.ok((await texts(page, "tbody th")).length > 0, name);
            }
            await page.getByRole("searchbox").fill("");
            for (const target of await page.locator(".legend button, .flame i").all()) {
                await target.dispatchEvent("click");
            }
            assert.equal(await page.locator("img, [onerror], [onmouseover], marquee").count(), 0);
            assert.equal(await page.locator("script:not([type])").count(), 1);
        });
    }
});
