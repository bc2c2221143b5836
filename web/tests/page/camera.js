import { OrthographicCamera, PerspectiveCamera } from 'three';

/** For a line of a views file. */
export function cameraFor({ eye, target, up = [0, 1, 0], fov, near, far, ortho }, aspect) {
  const [x, y] = [(fov * aspect) / 2, fov / 2];
  const camera = ortho
    ? new OrthographicCamera(-x, x, y, -y, near, far)
    : new PerspectiveCamera(fov, aspect, near, far);
  camera.position.fromArray(eye);
  camera.up.fromArray(up);
  camera.lookAt(...target);
  camera.updateMatrixWorld();
  return camera;
}
