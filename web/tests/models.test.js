import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { after, test } from 'node:test';
import { generate } from '../demo/generator.ts';
import { openStudio, SCENES, WEBGPU_ON_GL } from './browser.js';
import { readViews } from './views.js';

const size = { width: 192, height: 128, samples: 4 };
const skip = !existsSync(SCENES) && `${SCENES} is missing`;

const studio = await openStudio(WEBGPU_ON_GL);
after(() => studio.close());

/** Occlusion must save at least a factor in the draw calls of the last view. */
async function compare(name, kind, views, factor) {
  const rows = await studio.call('models', 'compare', { name, kind, views, size });
  for (const { differences, colors } of rows) {
    assert.ok(colors > 10, 'the picture is blank');
    assert.equal(differences, 0);
  }
  const { plainCalls, culledCalls } = rows.at(-1);
  assert.ok(plainCalls > factor * culledCalls, `${plainCalls} draw calls fell to ${culledCalls}`);
}

const pick = (name, ...places) => places.map((place) => readViews(name)[place]);
const walk = (await generate(1)).views;

for (const kind of ['webgl', 'webgpu']) {
  test(`the city is the same on ${kind}`, () => compare('city', kind, [walk.at(-1), walk[0]], 1.5));

  test(`the clinic is the same on ${kind}`, { skip }, () =>
    compare('clinic', kind, pick('clinic', 0, 2), 5),
  );

  test(`the truck is the same on ${kind}`, { skip }, () =>
    compare('ldraw_truck', kind, pick('ldraw_truck', 0, 19), 1),
  );
}
