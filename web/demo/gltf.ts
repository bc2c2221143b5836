/** Opens a glTF file from among those that the user gave. Nothing else is ever fetched. */
import {
  Box3,
  Group,
  LoadingManager,
  Sphere,
  Vector3,
  type Object3D,
  type WebGLRenderer,
} from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader, type GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import type { Model } from './model.js';

const draco = new DRACOLoader();
const ktx2 = new KTX2Loader();

/** Exporters differ in whether they escape names. */
function find(files: File[], uri: string): File | undefined {
  const name = uri.split(/[/\\]/).at(-1)!;
  const spellings = (file: File) => [
    file.name,
    encodeURI(file.name),
    encodeURIComponent(file.name),
  ];
  return files.find((file) => spellings(file).includes(name));
}

async function parse(main: File, files: File[], renderer: WebGLRenderer): Promise<GLTF> {
  const urls: string[] = [];
  const manager = new LoadingManager().setURLModifier((uri) => {
    if (/^(data|blob):/.test(uri)) return uri;
    const file = find(files, uri);
    if (!file) throw new Error(`it needs ${uri} too; give all of its files at once`);
    urls.push(URL.createObjectURL(file));
    return urls.at(-1)!;
  });
  const loader = new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder);
  loader.setDRACOLoader(draco).setKTX2Loader(ktx2.detectSupport(renderer));
  try {
    return await loader.parseAsync(await main.arrayBuffer(), '');
  } catch (error) {
    const isDamaged =
      error instanceof SyntaxError || error instanceof RangeError || error instanceof TypeError;
    throw isDamaged ? new Error('it is not glTF, or it is damaged', { cause: error }) : error;
  } finally {
    urls.forEach((url) => URL.revokeObjectURL(url));
  }
}

/** The loader replaces the characters that its animations cannot take. */
function restoreName(object: Object3D): void {
  object.name = object.userData.name ?? object.parent?.name ?? object.name;
}

function frame(title: string, root?: Object3D): Model {
  const { center, radius } = new Box3()
    .setFromObject(root ?? new Group())
    .getBoundingSphere(new Sphere());
  if (!root || !(radius > 0 && radius < Infinity)) throw new Error('it has nothing to draw');
  root.updateMatrixWorld(true);
  root.traverse(restoreName);
  const eye = new Vector3(1.1, 0.8, 1.4).multiplyScalar(radius).add(center);
  return {
    title,
    root,
    eye,
    target: center,
    near: radius / 500,
    far: radius * 40,
    speed: radius / 8,
  };
}

export async function openGltf(files: File[], renderer: WebGLRenderer): Promise<Model> {
  const mains = files.filter((file) => /\.(glb|gltf)$/i.test(file.name));
  if (mains.length !== 1)
    throw new Error('Give one .glb or .gltf file, with any files that it names.');
  try {
    return frame(mains[0].name, (await parse(mains[0], files, renderer)).scene);
  } catch (error) {
    const cause = error instanceof Error ? error.message : 'it could not be decoded';
    throw new Error(`Cannot open ${mains[0].name}: ${cause}.`, { cause: error });
  }
}
