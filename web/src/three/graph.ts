/** A copy of the scene graph's shape, through which each pass finds what has changed. */
import type { Group, InstancedMesh, LOD, Mesh, Object3D } from 'three';
import type { ClippingGroup } from 'three/webgpu';
import { BatchedItem } from './batched.js';
import { InstancedItem } from './instanced.js';
import { Item, type Setting } from './item.js';
import type { World } from './world.js';

const TOP: Setting = { shown: true, groupOrder: 0, planes: null, oddlyCut: false };

class Node {
  parent: Node | null = null;
  children: Node[] = [];
  item: Item | null = null;
  /** Its children share this while nothing changes, so one comparison tells them that. */
  setting = TOP;
  inherited: Setting | null = null;

  isStatic = false;
  readonly kind: ReturnType<typeof kindOf>;

  // These matter only in what is static.
  /** All of it must be read again. */
  dirty = true;
  /** It must be read again, and perhaps some of its children. */
  restless = false;
  listener: (() => void) | null = null;

  constructor(readonly object: Object3D) {
    this.kind = kindOf(object);
  }

  stir(): void {
    this.restless = true;
    this.parent?.stir();
  }

  listen(): void {
    this.listener = () => this.stir();
    this.object.addEventListener('childadded', this.listener);
    this.object.addEventListener('childremoved', this.listener);
  }

  stopListening(): void {
    if (!this.listener) return;
    this.object.removeEventListener('childadded', this.listener);
    this.object.removeEventListener('childremoved', this.listener);
  }
}

export class Graph {
  readonly #nodes = new Map<Object3D, Node>();
  readonly #static = new WeakSet<Object3D>();
  readonly #byInstance = new WeakSet<Object3D>();
  readonly #root: Node;
  #revision = -1;
  #cameraLayers = 0;

  constructor(
    root: Object3D,
    private readonly world: World,
  ) {
    this.#root = this.#adopt(root, null);
  }

  itemOf(object: Object3D): Item | null {
    return this.#nodes.get(object)?.item ?? null;
  }

  setStatic(object: Object3D, on: boolean): void {
    if (on) this.#static.add(object);
    else this.#static.delete(object);
    this.markDirty(object);
  }

  setByInstance(mesh: InstancedMesh, on: boolean): void {
    if (on) this.#byInstance.add(mesh);
    else this.#byInstance.delete(mesh);
    this.markDirty(mesh);
  }

  markDirty(object: Object3D): void {
    const node = this.#nodes.get(object);
    if (!node) return;
    node.dirty = true;
    node.stir();
  }

  sync(): void {
    const { revision, pass } = this.world;
    // A group that is not on the camera's layers neither clips nor orders.
    const isStale = revision !== this.#revision || pass.camera.layers.mask !== this.#cameraLayers;
    this.#revision = revision;
    this.#cameraLayers = pass.camera.layers.mask;
    this.#visit(this.#root, TOP, false, isStale);
  }

  dispose(): void {
    this.#drop(this.#root);
  }

  /** Returns whether the next pass must visit it even if it is static. */
  #visit(node: Node, inherited: Setting, inStatic: boolean, forced: boolean): boolean {
    forced ||= node.dirty;
    if (inStatic && !forced && !node.restless && inherited === node.inherited) return false;
    const { object, item } = node;
    if (node.dirty) this.#readOptions(node);
    const isStatic = inStatic || node.isStatic;
    if (isStatic && !node.listener) node.listen();
    node.dirty = false;
    node.inherited = inherited;
    node.setting = this.#settingOf(node, inherited);

    let restless = item !== null && item.sync(node.setting);
    if (node.kind === 'lod') {
      this.#chooseLevel(object as LOD, node.setting);
      restless = forced = true;
    }
    // Its planes may be replaced at any time, as a material's may.
    if (node.kind === 'clipping') restless = true;

    // A bundle replays what it once recorded, so nothing in it may be culled or trusted to occlude.
    if (node.kind === 'bundle') return (node.restless = false);

    if (!hasSameChildren(node)) this.#takeChildren(node);
    const { children } = node;
    for (let i = 0; i < children.length; i++)
      if (this.#visit(children[i], node.setting, isStatic, forced)) restless = true;
    return (node.restless = restless);
  }

  #readOptions(node: Node): void {
    node.isStatic = this.#static.has(node.object);
    if (node.item instanceof InstancedItem)
      node.item.byInstance = this.#byInstance.has(node.object);
  }

  /** The renderer is about to make the same choice, too late for the cull. */
  #chooseLevel(lod: LOD, setting: Setting): void {
    const { camera } = this.world.pass;
    if (setting.shown && lod.autoUpdate && lod.layers.test(camera.layers)) lod.update(camera);
  }

  #settingOf(node: Node, inherited: Setting): Setting {
    const { object, kind, setting: old } = node;
    const { camera, webgpu } = this.world.pass;
    const shown = inherited.shown && object.visible !== false;
    let { groupOrder, planes, oddlyCut } = inherited;
    if ((kind === 'group' || kind === 'clipping') && object.layers.test(camera.layers)) {
      groupOrder = (object as Group).renderOrder;
      const group = object as ClippingGroup;
      if (kind === 'clipping' && webgpu && group.enabled && group.clippingPlanes.length > 0) {
        oddlyCut ||= planes !== null || group.clipIntersection;
        planes = group.clippingPlanes;
      }
    }
    const isSame =
      shown === old.shown &&
      groupOrder === old.groupOrder &&
      planes === old.planes &&
      oddlyCut === old.oddlyCut;
    return isSame ? old : { shown, groupOrder, planes, oddlyCut };
  }

  #takeChildren(node: Node): void {
    const old = node.children;
    node.children = node.object.children.map((child) => this.#adopt(child, node));
    const kept = new Set(node.children);
    for (const child of old) if (child.parent === node && !kept.has(child)) this.#drop(child);
  }

  /** An object that has come from elsewhere in the scene keeps its node. */
  #adopt(object: Object3D, parent: Node | null): Node {
    let node = this.#nodes.get(object);
    if (!node) {
      this.#nodes.set(object, (node = new Node(object)));
      node.item = this.#itemFor(object);
    }
    node.dirty ||= node.parent !== parent;
    node.parent = parent;
    return node;
  }

  #itemFor(object: Object3D): Item | null {
    if ('isBatchedMesh' in object)
      return new BatchedItem(object as BatchedItem['object'], this.world);
    if ('isInstancedMesh' in object) return new InstancedItem(object as InstancedMesh, this.world);
    const isDrawn = ['isMesh', 'isLine', 'isPoints', 'isSprite'].some((flag) => flag in object);
    return isDrawn ? new Item(object as Mesh, this.world) : null;
  }

  #drop(node: Node): void {
    for (const child of node.children) if (child.parent === node) this.#drop(child);
    node.stopListening();
    node.item?.dispose();
    node.parent = null;
    this.#nodes.delete(node.object);
  }
}

function hasSameChildren({ children, object }: Node): boolean {
  if (children.length !== object.children.length) return false;
  for (let i = 0; i < children.length; i++)
    if (children[i].object !== object.children[i]) return false;
  return true;
}

function kindOf(object: Object3D): 'lod' | 'bundle' | 'clipping' | 'group' | 'other' {
  if ('isLOD' in object) return 'lod';
  if ('isBundleGroup' in object) return 'bundle';
  if ('isClippingGroup' in object) return 'clipping';
  return 'isGroup' in object ? 'group' : 'other';
}
