/** What the renderer's state says about the pass that it is about to draw. */
import { Vector4, type Camera, type Plane, type RenderTarget, type WebGLRenderer } from 'three';
import type { WebGPURenderer } from 'three/webgpu';
import { MAX_SECTIONS } from '../core.js';

export type Renderer = WebGLRenderer | WebGPURenderer;

export const NO_PLANES: readonly Plane[] = [];

function isWebGPU(renderer: Renderer): renderer is WebGPURenderer {
  return 'isWebGPURenderer' in renderer;
}

export class Pass {
  camera!: Camera;
  webgpu = false;
  /** Whether the materials' own `clippingPlanes` apply. */
  localClipping = false;
  planes: readonly Plane[] = NO_PLANES;
  readonly viewport = new Vector4();
  /** Whether it may draw velocities, for which instances must keep their places. */
  hasManyOutputs = false;
  /** Why it cannot be culled, or null. */
  obstacle: string | null = null;

  /** Asking a context makes garbage, so the answers are kept. */
  readonly #canvasHasDepth = new WeakMap<WebGLRenderer, boolean>();

  read(renderer: Renderer, camera: Camera, target: RenderTarget | null): void {
    this.camera = camera;
    this.obstacle = null;
    const canvasHasDepth = isWebGPU(renderer)
      ? this.#readWebGPU(renderer, target)
      : this.#readWebGL(renderer);
    if (!(target ? target.depthBuffer : canvasHasDepth)) this.obstacle = 'there is no depth buffer';
    if ('isArrayCamera' in camera) this.obstacle = 'the camera is an ArrayCamera';
    if (this.planes.length > MAX_SECTIONS) this.obstacle = 'there are over 8 clipping planes';
  }

  #readWebGL(renderer: WebGLRenderer): boolean {
    this.webgpu = this.hasManyOutputs = false;
    this.localClipping = renderer.localClippingEnabled;
    this.planes = renderer.clippingPlanes;
    renderer.getCurrentViewport(this.viewport);
    if (!this.#canvasHasDepth.has(renderer))
      this.#canvasHasDepth.set(renderer, renderer.getContextAttributes()?.depth === true);
    return this.#canvasHasDepth.get(renderer)!;
  }

  #readWebGPU(renderer: WebGPURenderer, target: RenderTarget | null): boolean {
    this.webgpu = true;
    this.hasManyOutputs = renderer.getMRT() !== null;
    this.localClipping = false;
    this.planes = NO_PLANES;
    if (target) this.viewport.copy(target.viewport);
    else renderer.getViewport(this.viewport).multiplyScalar(renderer.getPixelRatio());
    this.viewport.floor();
    if (!renderer.opaque) this.obstacle = 'opaque objects are not drawn';
    if (renderer.getRenderObjectFunction()) this.obstacle = 'a custom function draws the objects';
    return renderer.depth;
  }
}

/** Copies planes in the form that the library takes, and says whether that changed anything. */
export function copyPlanes(planes: readonly Plane[], to: Float64Array): boolean {
  let changed = false;
  for (let i = 0, at = 0; i < planes.length; i++, at += 4) {
    const { normal, constant } = planes[i];
    changed ||= to[at] !== normal.x || to[at + 1] !== normal.y;
    changed ||= to[at + 2] !== normal.z || to[at + 3] !== constant;
    to[at] = normal.x;
    to[at + 1] = normal.y;
    to[at + 2] = normal.z;
    to[at + 3] = constant;
  }
  return changed;
}
