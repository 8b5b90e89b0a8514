// open.js CHROMIUM PAGE...: how long each page takes to be drawn, as the median of five openings.
// NODE_PATH must lead to playwright-core.
"use strict";
const { statSync } = require("node:fs");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1].toFixed(2);

async function open(browser, file) {
    const page = await browser.newPage();
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    await page.goto(pathToFileURL(file).href);
    const elapsed = await page.evaluate(async () => {
        await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame);
        return performance.now() / 1000;
    });
    const { metrics } = await session.send("Performance.getMetrics");
    await page.close();
    return { elapsed, busy: metrics.find(({ name }) => name === "TaskDuration").value };
}

async function main(executablePath, ...files) {
    const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
    for (const file of files) {
        const runs = [];
        while (runs.length < 5) runs.push(await open(browser, file));
        console.log(
            `${file}: ${(statSync(file).size / 1e6).toFixed(2)} MB,`,
            `main thread ${median(runs.map((run) => run.busy))} s,`,
            `elapsed ${median(runs.map((run) => run.elapsed))} s`,
        );
    }
    await browser.close();
}

main(...process.argv.slice(2));
