/** Draw calls, triangles and CPU frame time in three.js, without viscull and with it. */
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { openStudio, SCENES, WEBGPU_ON_GL } from '../browser.js';
import { readViews } from '../views.js';

const { values } = parseArgs({
  options: {
    renderer: { type: 'string', default: 'webgl' },
    samples: { type: 'string', default: 'any' },
    rounds: { type: 'string', default: '3' },
  },
});
if (!existsSync(SCENES)) {
  console.log(`Skipped the frames of three.js: ${SCENES} is missing.`);
  process.exit();
}

const inside = readViews('clinic').slice(0, 22);
const around = readViews('ldraw_truck').slice(0, 4);
const RUNS = [
  { name: 'clinic', views: inside, movingShadows: false },
  { name: 'ldraw_truck', views: around, movingShadows: false },
  { name: 'clinic', views: inside.filter((_, i) => i % 6 === 0), movingShadows: true },
];
const settings = {
  kind: values.renderer,
  samples: Number(values.samples) || 'any',
  rounds: Number(values.rounds),
  size: { width: 1280, height: 720 },
};

const studio = await openStudio(WEBGPU_ON_GL);
for (const run of RUNS) {
  const { plain, culled, differences, falls } = await studio.call('models', 'measure', {
    ...run,
    ...settings,
  });
  const row = (key) =>
    `${plain[key].toFixed()} to ${culled[key].toFixed()}, ${(plain[key] / culled[key]).toFixed(2)} times less`;
  console.log(`${run.name}, ${run.views.length} views, shadow map drawn ${run.movingShadows ? 'each frame' : 'once'}
  draw calls      ${row('drawCalls')}; by view, ${Math.min(...falls).toFixed(1)} to ${Math.max(...falls).toFixed(1)}
  triangles       ${row('triangles')}
  CPU ms          ${row('ms')}
  pixels changed  ${differences}`);
}
await studio.close();
