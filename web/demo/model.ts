import type { Object3D, Vector3 } from 'three';

/** What the page shows. Every matrix in `root` is up to date. */
export interface Model {
  title: string;
  root: Object3D;
  /** Where the camera starts. */
  eye: Vector3;
  target: Vector3;
  near: number;
  far: number;
  /** Of walking, in the model's units a second. */
  speed: number;
  /** Returns the objects that it moved. */
  animate?(seconds: number): readonly Object3D[];
}
