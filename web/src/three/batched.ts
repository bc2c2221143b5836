/** BatchedMesh: culled instance by instance, by shortening the list that it is about to sort. */
import { BatchedMesh, Matrix4, type Camera, type Material, type Texture } from 'three';
import type { ObjectDesc } from '../index.js';
import { instanceDesc, Mover } from './instanced.js';
import { Item } from './item.js';
import { NONE, type Outlines } from './pieces.js';

/** Nothing public says which instances exist, or that one has moved. */
type Batch = BatchedMesh & {
  _instanceInfo: { visible: boolean; active: boolean; geometryIndex: number }[];
  _matricesTexture: Texture;
};

type Draw = Parameters<NonNullable<BatchedMesh['customSort']>>[0][number] & { index: number };

const local = new Matrix4();
const nearFirst = (a: Draw, b: Draw) => a.z - b.z;
const farFirst = (a: Draw, b: Draw) => b.z - a.z;

export class BatchedItem extends Item<Batch> {
  override isSplit = true;

  /** By instance: the geometry that it was placed with, or NONE if it is not drawn. */
  readonly #geometries: number[] = [];
  readonly #mover = new Mover();
  #outlines!: Outlines;
  #descs = new Map<number, ObjectDesc>();
  #matrices: Texture | null = null;
  #matricesVersion = 0;
  #usersSort: BatchedMesh['customSort'] = null;

  override dispose(): void {
    super.dispose();
    if (this.object.customSort === this.#sort) this.object.customSort = this.#usersSort;
  }

  protected override hasOwnCode(): boolean {
    return this.object.onBeforeRender !== BatchedMesh.prototype.onBeforeRender;
  }

  protected override hasOddGeometry(): boolean {
    return Array.isArray(this.object.material);
  }

  protected override place(outlines: Outlines): void {
    this.#outlines = outlines;
    this.#descs = new Map();
    this.#geometries.length = 0;
    this.follow();
  }

  protected override follow(): void {
    const { object, pieces } = this;
    if (object.customSort !== this.#sort) {
      this.#usersSort = (object as BatchedMesh).customSort;
      object.customSort = this.#sort;
    }
    const matrices = object._matricesTexture;
    const moved =
      this.hasMoved() || matrices !== this.#matrices || matrices.version !== this.#matricesVersion;
    this.#matrices = matrices;
    this.#matricesVersion = matrices.version;

    const instances = object._instanceInfo;
    pieces.removeFrom(instances.length);
    if (this.#geometries.length > instances.length) this.#geometries.length = instances.length;
    for (let i = 0; i < instances.length; i++) {
      const { active, visible, geometryIndex } = instances[i];
      const geometry = active && visible ? geometryIndex : NONE;
      if (i >= this.#geometries.length || geometry !== this.#geometries[i])
        this.#placeInstance(i, geometry);
      else if (moved && geometry !== NONE) this.#moveInstance(i);
    }
  }

  #placeInstance(instance: number, geometry: number): void {
    this.#geometries[instance] = geometry;
    if (geometry === NONE) return this.pieces.remove(instance);
    this.#mover.note(instance, this.object.getMatrixAt(instance, local));
    this.pieces.set(instance, instanceDesc(this.#descOf(geometry), this.matrix, local));
  }

  #moveInstance(instance: number): void {
    this.object.getMatrixAt(instance, local);
    const transform = this.#mover.transform(instance, this.matrix, local);
    if (transform) this.pieces.move(instance, transform);
    else this.#placeInstance(instance, this.#geometries[instance]);
  }

  #descOf(geometry: number): ObjectDesc {
    let desc = this.#descs.get(geometry);
    if (!desc) {
      const { start, count } = this.object.getGeometryRangeAt(geometry)!;
      desc = {
        ...this.common,
        ...this.#outlines.bounds([this.part(start, count, this.finishes[0])]),
      };
      this.#descs.set(geometry, desc);
    }
    return desc;
  }

  readonly #sort = sortFor(this);

  /** Shadows call this too, with cameras that have no eye. A clone of the mesh inherits it. */
  sort(mesh: BatchedMesh, list: Draw[], camera: Camera): void {
    const eye = this.world.eyes.get(camera);
    if (eye?.live && mesh === this.object && !this.excuse) {
      let count = 0;
      for (let i = 0; i < list.length; i++)
        if (this.pieces.isKept(eye, list[i].index)) list[count++] = list[i];
      list.length = count;
    }
    if (this.#usersSort) this.#usersSort.call(mesh, list, camera);
    else list.sort((mesh.material as Material).transparent ? farFirst : nearFirst);
  }
}

function sortFor(item: BatchedItem): BatchedMesh['customSort'] {
  return function (list, camera) {
    item.sort(this, list as Draw[], camera);
  };
}
