// Prints the stacks that speedscope's own importer finds in a file, in the folded format.
// Usage: node speedscope.js PACKAGE_DIRECTORY FILE
// The package is one bundle for a browser. This takes its modules and leaves out the last
// statements, which start the user interface.
'use strict';
const fs = require('fs');
const path = require('path');

const [directory, file] = process.argv.slice(2);
const release = path.join(directory, 'dist', 'release');
const bundle = fs.readdirSync(release).find((name) => /^speedscope-.*\.js$/.test(name));
const source = fs.readFileSync(path.join(release, bundle), 'utf8');

const exported = source.match(/\(([\w$]+),\{importFromFileSystemDirectoryEntry:/)[1];
const loader = new RegExp(`\\(([\\w$]+)\\(\\),${exported.replace(/\$/g, '\\$&')}\\)`).exec(source);
const modules = source.slice(0, source.lastIndexOf('console.log(`speedscope v'));

// Whatever the interface's modules ask of a browser, they get this.
const anything = new Proxy(function () {}, {
  get: (target, key) => (key === Symbol.toPrimitive ? () => '' : anything),
  apply: () => anything,
  construct: () => anything,
});
const quiet = {...console, log() {}};
const browser = ['window', 'document', 'navigator', 'location', 'matchMedia', 'localStorage'];
const importer = new Function(
  'console', ...browser,
  `return ${modules.replace('"use strict";', '')}return ${loader[0]}})()`,
)(quiet, ...browser.map(() => anything));

importer.importProfileGroupFromText(file, fs.readFileSync(file, 'utf8')).then((group) => {
  const weights = new Map();
  for (const profile of group.profiles) {
    const stack = [];
    let last = 0;
    const advance = (now) => {
      const key = stack.join(';');
      if (stack.length > 0 && now > last) weights.set(key, (weights.get(key) || 0) + now - last);
      last = now;
    };
    profile.forEachCall(
      (node, now) => (advance(now), stack.push(node.frame.name.replaceAll(';', ':'))),
      (node, now) => (advance(now), stack.pop()),
    );
  }
  for (const [stack, weight] of weights) console.log(stack, Math.round(weight));
});
