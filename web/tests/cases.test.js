import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { openStudio } from './browser.js';
import { CASES } from './page/cases.js';

const TRIANGLES_OF_A_CRATE = 12;

const studio = await openStudio();
after(() => studio.close());

for (const kind of ['webgl', 'webgpu']) {
  describe(`the wall and the crate, on ${kind}`, () => {
    for (const [name, row] of Object.entries(CASES)) {
      if (row.only && row.only !== kind) continue;
      test(name, async () => {
        const found = await studio.call('yard', 'run', { kind, name });
        assert.equal(found.differences, 0);
        assert.equal(found.keptAtFirst, false);
        assert.deepEqual(found.kept, row.kept);
        if (!row.saves) return;
        assert.equal(found.saved, TRIANGLES_OF_A_CRATE * row.saves);
        assert.ok(found.shadowPixels > 0, 'no shadow is in the picture');
      });
    }
  });
}
