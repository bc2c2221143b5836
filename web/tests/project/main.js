import * as THREE from 'three';
import { createCuller } from 'viscull/three';

const scene = new THREE.Scene();
const camera = new THREE.PerspectiveCamera();
const renderer = new THREE.WebGLRenderer();
renderer.setSize(64, 64);
for (const z of [-3, -6, -9]) scene.add(new THREE.Mesh(new THREE.BoxGeometry()).translateZ(z));

await createCuller(scene, camera);
renderer.render(scene, camera);

const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
worker.onmessage = ({ data }) => {
  document.body.innerHTML = `<output>${renderer.info.render.calls} drawn, ${data} kept</output>`;
};
