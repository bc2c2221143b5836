/** What a frozen camera's cull dropped: a box for each object, and the frustum itself. */
import {
  Box3,
  BoxGeometry,
  Color,
  EdgesGeometry,
  Frustum,
  InstancedMesh,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  Scene,
  Vector3,
  type Camera,
  type Object3D,
} from 'three';

const INSIDE = new Color(0xff3b2a);
const OUTSIDE = new Color(0x8d99a8);

const cube = new BoxGeometry();
const haze = new MeshBasicMaterial({ transparent: true, opacity: 0.08, depthWrite: false });
const ink = new LineBasicMaterial({ color: 0x10141a });

function boxOf({ geometry, matrixWorld }: Mesh): Matrix4 {
  if (!geometry.boundingBox) geometry.computeBoundingBox();
  const box = geometry.boundingBox ?? new Box3();
  const fill = new Matrix4()
    .scale(box.getSize(new Vector3()))
    .setPosition(box.getCenter(new Vector3()));
  return fill.premultiply(matrixWorld);
}

export class Dropped extends Scene {
  readonly #boxes: InstancedMesh;
  readonly #edges: LineSegments;

  constructor(root: Object3D, camera: Camera, isKept: (object: Object3D) => boolean) {
    super();
    const meshes: Mesh[] = [];
    root.traverseVisible((object) => {
      if (object instanceof Mesh && !isKept(object)) meshes.push(object);
    });
    const toClip = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
    const frustum = new Frustum().setFromProjectionMatrix(toClip);
    this.#boxes = new InstancedMesh(cube, haze, meshes.length);
    meshes.forEach((mesh, i) => {
      this.#boxes.setMatrixAt(i, boxOf(mesh));
      this.#boxes.setColorAt(i, frustum.intersectsObject(mesh) ? INSIDE : OUTSIDE);
    });
    const edges = new EdgesGeometry(cube).scale(2, 2, 2).applyMatrix4(toClip.invert());
    this.#edges = new LineSegments(edges, ink);
    this.add(this.#boxes, this.#edges);
  }

  release(): void {
    this.#boxes.dispose();
    this.#edges.geometry.dispose();
  }
}
