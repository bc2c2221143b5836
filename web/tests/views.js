import { readFileSync } from 'node:fs';
import { SCENES } from './browser.js';

/** The views of a real scene, in the tool's format. */
export function readViews(name) {
  const lines = readFileSync(`${SCENES}views/${name}.txt`, 'utf8').split('\n');
  return lines
    .filter((line) => /^[^#]/.test(line))
    .map((line) => {
      const numbers = line.trim().split(/\s+/).map(Number);
      const [eye, target, up, [fov, near, far]] = [0, 3, 6, 9].map((at) =>
        numbers.slice(at, at + 3),
      );
      return { eye, target, up, fov, near, far, ortho: line.includes('ortho') };
    });
}
