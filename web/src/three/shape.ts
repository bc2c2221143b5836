/** The library's copy of a geometry: the bounds of what is drawn, and meshes that occlude. */
import {
  DynamicDrawUsage,
  type BufferAttribute,
  type BufferGeometry,
  type InterleavedBuffer,
  type InterleavedBufferAttribute,
} from 'three';
import { ViscullError, type Mesh, type Part, type Scene } from '../index.js';
import { Shared, Table } from './shared.js';

/** Occluders are dear to make, so a geometry that has changed must rest this many passes first. */
const SETTLING_PASSES = 30;

type Attribute = BufferAttribute | InterleavedBufferAttribute;

function storeOf(attribute: Attribute): BufferAttribute | InterleavedBuffer {
  return 'data' in attribute ? attribute.data : attribute;
}

/** Tells when the renderer would upload an attribute again. */
export class Upload {
  #attribute: Attribute | null = null;
  #version = 0;

  changed(attribute: Attribute | null, webgpu: boolean): boolean {
    const store = attribute && storeOf(attribute);
    const version = store ? store.version : 0;
    const changed = attribute !== this.#attribute || version !== this.#version;
    this.#attribute = attribute;
    this.#version = version;
    return changed || (webgpu && store?.usage === DynamicDrawUsage);
  }
}

/** False for data that is only on the GPU, or that a compute shader may write. */
export function isReadable(attribute: Attribute): boolean {
  const isStorage =
    'isStorageBufferAttribute' in attribute || 'isStorageInstancedBufferAttribute' in attribute;
  return Boolean(storeOf(attribute).array) && !isStorage;
}

/** A run of a geometry's indices, and the occluder that its parts make, if any. */
export class Outline extends Shared<string> {
  readonly box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  readonly mesh?: Mesh;

  /** The key is the parts, as JSON. */
  constructor(
    key: string,
    geometry: BufferGeometry,
    private readonly scene: Scene,
  ) {
    super(key);
    const parts: Part[] = JSON.parse(key);
    const { positions, indices } = gather(geometry, parts);
    for (const index of indices) {
      for (let axis = 0; axis < 3; axis++) {
        this.box[axis] = Math.min(this.box[axis], positions[3 * index + axis]);
        this.box[axis + 3] = Math.max(this.box[axis + 3], positions[3 * index + axis]);
      }
    }
    if (!parts.some((part) => part.surface === 'opaque')) return;
    try {
      this.mesh = scene.addMesh({ positions, indices, parts });
    } catch (error) {
      // What the library refuses is still culled, by its box.
      if (!(error instanceof ViscullError)) throw error;
    }
  }

  override dispose(): void {
    if (this.mesh) this.scene.removeMesh(this.mesh);
  }
}

/** Packs the parts end to end, moving each `firstIndex`, with the span of vertices that they use. */
function gather(geometry: BufferGeometry, parts: Part[]) {
  const { index, attributes } = geometry;
  const indices = new Uint32Array(parts.reduce((sum, part) => sum + part.indexCount, 0));
  let [at, lowest, highest] = [0, Infinity, -1];
  for (const part of parts) {
    for (let i = 0; i < part.indexCount; i++) {
      const vertex = index ? index.getX(part.firstIndex + i) : part.firstIndex + i;
      // Any index past the end gets the position just past it, which is not a number.
      indices[at + i] = Math.min(vertex, attributes.position.count);
      lowest = Math.min(lowest, indices[at + i]);
      highest = Math.max(highest, indices[at + i]);
    }
    part.firstIndex = at;
    at += part.indexCount;
  }

  const positions = new Float32Array(3 * Math.max(highest + 1 - lowest, 0));
  for (let vertex = lowest, i = 0; vertex <= highest; vertex++) {
    positions[i++] = attributes.position.getX(vertex);
    positions[i++] = attributes.position.getY(vertex);
    positions[i++] = attributes.position.getZ(vertex);
  }
  return { positions, indices: indices.map((vertex) => vertex - lowest) };
}

export class Shape extends Shared<BufferGeometry> {
  /** Goes up whenever objects must read the geometry again. */
  revision = 0;
  /** Whether what is drawn is just these vertices. */
  plain = false;
  /** Made anew when the vertices change. Each old one lasts while it is in use. */
  outlines!: Table<string, Outline>;

  readonly #positions = new Upload();
  readonly #indices = new Upload();
  /** The draw range, and then each group. */
  #ranges: number[] = [];
  #readable = false;
  #polled = -1;
  #unrest = 0;

  constructor(
    geometry: BufferGeometry,
    private readonly scene: Scene,
  ) {
    super(geometry);
  }

  get settled(): boolean {
    return this.#unrest === 0;
  }

  poll(passNumber: number, webgpu: boolean): void {
    if (this.#polled === passNumber) return;
    const isNew = this.#polled < 0;
    this.#polled = passNumber;

    const geometry = this.source;
    const positionsChanged = this.#positions.changed(geometry.attributes.position ?? null, webgpu);
    if (this.#indices.changed(geometry.index, webgpu) || positionsChanged || isNew) {
      this.#forgetVertices();
      this.#unrest = isNew ? 0 : SETTLING_PASSES;
    } else if (!this.#rangesAreSame()) {
      this.#noteRanges();
      this.#unrest = SETTLING_PASSES;
    } else if (this.#unrest > 0 && --this.#unrest === 0) {
      this.revision++;
    }

    const plain =
      this.#readable &&
      !geometry.morphAttributes.position &&
      !geometry.indirect &&
      !('isInstancedBufferGeometry' in geometry);
    if (plain !== this.plain) this.revision++;
    this.plain = plain;
  }

  /** An array may be freed once it is uploaded. */
  canRead(): boolean {
    const { index, attributes } = this.source;
    const { position } = attributes;
    return position?.itemSize >= 3 && isReadable(position) && (!index || isReadable(index));
  }

  /** The run of indices that is drawn of those from `start` on. */
  clip(start: number, count: number): { firstIndex: number; indexCount: number } {
    const { drawRange, index, attributes } = this.source;
    const firstIndex = Math.max(start, drawRange.start, 0);
    const total = (index ?? attributes.position).count;
    const end = Math.min(start + count, drawRange.start + drawRange.count, total);
    return {
      firstIndex: Math.floor(firstIndex),
      indexCount: Math.max(Math.floor(end - firstIndex), 0),
    };
  }

  #forgetVertices(): void {
    this.outlines = new Table((key) => new Outline(key, this.source, this.scene));
    this.#readable = this.canRead();
    this.#noteRanges();
  }

  #noteRanges(): void {
    const { drawRange, groups } = this.source;
    const rest = groups.flatMap((group) => [group.start, group.count, group.materialIndex ?? 0]);
    this.#ranges = [drawRange.start, drawRange.count, ...rest];
    this.revision++;
  }

  #rangesAreSame(): boolean {
    const { drawRange, groups } = this.source;
    const ranges = this.#ranges;
    if (ranges.length !== 2 + 3 * groups.length) return false;
    for (let i = 0, at = 2; i < groups.length; i++, at += 3) {
      const group = groups[i];
      if (ranges[at] !== group.start || ranges[at + 1] !== group.count) return false;
      if (ranges[at + 2] !== (group.materialIndex ?? 0)) return false;
    }
    return ranges[0] === drawRange.start && ranges[1] === drawRange.count;
  }
}
