/** Runs one of the cases. */
import { createCuller } from 'viscull/three';
import { buildYard, CASES } from './cases.js';
import { countDifferences, Studio } from './studio.js';

const studios = new Map();

async function studioFor(kind, options) {
  const key = JSON.stringify([kind, options]);
  if (!studios.has(key))
    studios.set(key, await Studio.open(kind, { width: 128, height: 64, ...options }));
  const studio = studios.get(key);
  Object.assign(studio.renderer, { clippingPlanes: [], localClippingEnabled: false });
  return studio;
}

export async function run({ kind, name }) {
  const row = CASES[name];
  const studio = await studioFor(kind, row.renderer);
  const yard = buildYard();
  const { scene, camera } = yard;
  const culler = await createCuller(scene, camera, { occlusion: 'raster', static: row.isStatic });
  const frame = () => studio.shoot(scene, camera);
  Object.assign(yard, { culler, frame, renderer: studio.renderer });

  await frame();
  const keptAtFirst = culler.isKept(yard.crate);
  await row.change(yard);
  const culled = await frame();
  const kept = row.kept.map((_, instanceId) => culler.isKept(yard.crate, instanceId));
  culler.dispose();
  const plain = await frame();
  yard.crate.castShadow = false;
  return {
    keptAtFirst,
    kept,
    differences: countDifferences(plain, culled),
    saved: plain.triangles - culled.triangles,
    shadowPixels: row.saves && countDifferences(plain, await frame()),
  };
}
