/** Draws real scenes, and the generated city, with viscull and without. */
import { Box3, Camera, DirectionalLight, HemisphereLight, Scene, Sphere, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { createCuller } from 'viscull/three';
import { buildCity } from '../../demo/city.ts';
import { cameraFor } from './camera.js';
import { countDifferences, Studio } from './studio.js';

async function load(name) {
  if (name === 'city') return (await buildCity(1500)).root;
  return (await new GLTFLoader().loadAsync(`scenes/${name}.glb`)).scene;
}

function sunOver(root, mapSize) {
  const { center, radius } = new Box3().setFromObject(root).getBoundingSphere(new Sphere());
  const sun = new DirectionalLight(0xffffff, 2);
  sun.position.copy(center).addScaledVector(new Vector3(0.6, 0.7, 0.4), 2 * radius);
  sun.target.position.copy(center);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(mapSize);
  sun.shadow.bias = -0.005;
  Object.assign(sun.shadow.camera, {
    left: -radius,
    right: radius,
    bottom: -radius,
    top: radius,
    near: radius / 2,
    far: 4 * radius,
  });
  return sun;
}

async function stage({ name, kind, size, samples }) {
  const root = await load(name);
  root.traverse((object) => {
    object.castShadow = object.receiveShadow = true;
    object.material?.setValues?.({ metalness: 0 });
  });
  const sun = sunOver(root, Math.min(2 * size.width, 1024));
  const scene = new Scene().add(root, sun, sun.target, new HemisphereLight(0xffffff, 0x404040));
  const studio = await Studio.open(kind, size);
  const culler = await createCuller(scene, new Camera(), { samples });
  const shoot = (camera, enabled) => {
    culler.enabled = enabled;
    culler.addCamera(camera);
    return studio.shoot(scene, camera);
  };
  const close = () => {
    culler.dispose();
    studio.close();
  };
  return { shadow: sun.shadow, shoot, close, aspect: size.width / size.height };
}

/** The shadow map is drawn again for each picture of the first view. Draw calls are without it. */
export async function compare(options) {
  const { shadow, shoot, close, aspect } = await stage(options);
  shadow.autoUpdate = false;
  const rows = [];
  for (const view of options.views) {
    const camera = cameraFor(view, aspect);
    const shots = [];
    for (const enabled of [false, true]) {
      shadow.needsUpdate = rows.length === 0;
      shots.push(await shoot(camera, enabled));
    }
    const [plain, culled] = shots;
    rows.push({
      differences: countDifferences(plain, culled),
      colors: new Set(plain.pixels).size,
      plainCalls: plain.drawCalls,
      culledCalls: culled.drawCalls,
    });
  }
  close();
  return rows;
}

/** Means over the views. Each takes turns with and without, and counts with its least time. */
export async function measure(options) {
  const { shadow, shoot, close, aspect } = await stage(options);
  shadow.autoUpdate = options.movingShadows;
  shadow.needsUpdate = true;
  const means = [0, 1].map(() => ({ drawCalls: 0, triangles: 0, ms: 0 }));
  const falls = [];
  let differences = 0;
  for (const view of options.views) {
    const camera = cameraFor(view, aspect);
    const shots = [[], []];
    for (let i = 0; i < 2 * options.rounds; i++)
      shots[i % 2].push(await shoot(camera, i % 2 === 1));
    differences += countDifferences(shots[0].at(-1), shots[1].at(-1));
    falls.push(shots[0].at(-1).drawCalls / shots[1].at(-1).drawCalls);
    for (const [i, mean] of means.entries())
      for (const key in mean)
        mean[key] += Math.min(...shots[i].map((shot) => shot[key])) / options.views.length;
  }
  close();
  return { plain: means[0], culled: means[1], differences, falls };
}
