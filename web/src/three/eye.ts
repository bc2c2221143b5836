/** One camera's view, and what its last cull kept. */
import { Frustum, Matrix4, WebGPUCoordinateSystem, type Camera } from 'three';
import { MAX_SECTIONS } from '../core.js';
import type { Depth, Occlusion, Result, Scene, View } from '../index.js';
import { copyPlanes, type Pass } from './pass.js';

export interface Settings {
  occlusion: Occlusion;
  samples: 1 | 'any';
  minPixels: number;
  viewpoint: Camera | null;
}

/** Three's near and far planes depend on the renderer, but these do not. */
const SIDE_PLANES = 4;

function depthOf(camera: Camera): Depth {
  if (camera.reversedDepth) return 'one-to-zero';
  return camera.coordinateSystem === WebGPUCoordinateSystem ? 'zero-to-one' : 'minus-one-to-one';
}

export class Eye {
  view: View | null = null;
  /** Null if its last pass was not culled. */
  result: Readonly<Result> | null = null;
  /** From its cull until its pass ends. */
  live = false;
  /** Whether it culled from some other place than where its camera is. */
  displaced = false;

  #depth?: Depth;
  #occlusion?: Occlusion;
  #samples?: Settings['samples'];
  /** By id. */
  #kept = new Uint8Array(0);

  readonly #matrix = new Matrix4();
  readonly #expected = new Frustum();
  #frustum: Frustum | null = null;

  readonly #input = {
    view: this.#matrix.elements,
    projection: this.#matrix.elements,
    width: 0,
    height: 0,
    minPixels: 0,
    hiddenLayers: 0,
    sections: new Float64Array(4 * MAX_SECTIONS),
    sectionCount: 0,
  };

  constructor(private readonly scene: Scene) {}

  cull(pass: Pass, settings: Settings, idCount: number): void {
    const { camera } = pass;
    const viewpoint = settings.viewpoint ?? camera;
    const input = this.#input;
    input.view = viewpoint.matrixWorldInverse.elements;
    input.projection = viewpoint.projectionMatrix.elements;
    input.width = pass.viewport.z;
    input.height = pass.viewport.w;
    input.minPixels = settings.minPixels;
    input.hiddenLayers = ~camera.layers.mask;
    input.sectionCount = pass.planes.length;
    copyPlanes(pass.planes, input.sections);
    const result = this.#viewFor(depthOf(viewpoint), settings).cull(input);

    if (this.#kept.length < idCount) this.#kept = new Uint8Array(2 * idCount);
    this.#kept.fill(0);
    for (let i = 0; i < result.count; i++) this.#kept[result.ids[i]] = 1;

    this.#matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    this.#expected.setFromProjectionMatrix(this.#matrix);
    this.#frustum = null;
    this.result = result;
    this.live = true;
    this.displaced = viewpoint !== camera;
  }

  keeps(id: number): boolean {
    return this.#kept[id] !== 0;
  }

  /** The pass's own frustum is the first that has its camera's planes. WebGL's shadows follow. */
  owns(frustum: Frustum): boolean {
    if (this.#frustum) return frustum === this.#frustum;
    for (let i = 0; i < SIDE_PLANES; i++)
      if (!frustum.planes?.[i].equals(this.#expected.planes[i])) return false;
    this.#frustum = frustum;
    return true;
  }

  #viewFor(depth: Depth, { occlusion, samples }: Settings): View {
    const isSame =
      depth === this.#depth && occlusion === this.#occlusion && samples === this.#samples;
    if (this.view && isSame) return this.view;
    const view = this.scene.createView({ depth, occlusion, samples });
    this.view?.dispose();
    this.#depth = depth;
    this.#occlusion = occlusion;
    this.#samples = samples;
    return (this.view = view);
  }
}
