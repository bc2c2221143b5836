/** Draw calls, triangles and CPU frame time in three.js, with viscull and without. */
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { openStudio, SCENES, WEBGPU_ON_GL } from '../browser.js';
import { readViews } from '../views.js';

const { values } = parseArgs({
  options: {
    renderer: { type: 'string', default: 'webgl' },
    rounds: { type: 'string', default: '3' },
  },
});
if (!existsSync(SCENES)) {
  console.log(`Skipped the frames of three.js: ${SCENES} is missing.`);
  process.exit();
}

/** Every view inside the clinic, and those around the truck. */
const VIEWS = {
  clinic: readViews('clinic').slice(0, 22),
  ldraw_truck: readViews('ldraw_truck').slice(0, 10),
};
const size = { width: 1280, height: 720 };
const both = (plain, culled) => `${Math.round(plain)} to ${Math.round(culled)}`;

const studio = await openStudio(WEBGPU_ON_GL);
const rows = [];
for (const [name, views] of Object.entries(VIEWS)) {
  for (const [movingShadows, samples] of [
    [false, 'any'],
    [false, 1],
    [true, 'any'],
  ]) {
    const options = {
      name,
      kind: values.renderer,
      views,
      size,
      movingShadows,
      samples,
      rounds: Number(values.rounds),
    };
    const { plain, culled, differences, falls } = await studio.call('models', 'measure', options);
    rows.push({
      scene: name,
      samples,
      'shadow map': movingShadows ? 'each frame' : 'once',
      'draw calls': both(plain.drawCalls, culled.drawCalls),
      'fall, median view': falls.sort((a, b) => a - b)[falls.length >> 1].toFixed(1),
      triangles: both(plain.triangles, culled.triangles),
      'CPU ms': `${plain.ms.toFixed(1)} to ${culled.ms.toFixed(1)}`,
      'CPU ratio': Number((culled.ms / plain.ms).toFixed(2)),
      'pixels changed': differences,
    });
  }
}
await studio.close();
console.table(rows);
