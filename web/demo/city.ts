/** The built-in city as an ordinary three.js scene: a Mesh for each object, at its finest LOD. */
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  FrontSide,
  Group,
  Mesh,
  MeshLambertMaterial,
  Vector3,
} from 'three';
import { generate, type CityMesh, type CityPart } from './generator.js';
import type { Model } from './model.js';

const FRAMES_A_SECOND = 30;

function materialOf({ color, opaque, doubleSided }: CityPart): MeshLambertMaterial {
  return new MeshLambertMaterial({
    color: new Color().fromArray(color),
    opacity: color[3],
    transparent: !opaque,
    side: doubleSided ? DoubleSide : FrontSide,
    flatShading: true,
  });
}

function convert({ positions, indices, parts, lods }: CityMesh): Mesh {
  const finest = parts.slice(lods[0].firstPart, lods[0].firstPart + lods[0].partCount);
  const geometry = new BufferGeometry();
  geometry.setAttribute('position', new BufferAttribute(positions, 3));
  geometry.setIndex(new BufferAttribute(indices, 1));
  finest.forEach((part, index) => geometry.addGroup(part.firstIndex, part.indexCount, index));
  return new Mesh(geometry, finest.map(materialOf));
}

function place(mesh: Mesh, transform: Float64Array): Mesh {
  mesh.matrixWorld.copy(mesh.matrix.fromArray(transform));
  return mesh;
}

export async function buildCity(objectCount: number): Promise<Model> {
  const city = await generate(objectCount);
  const kinds = city.meshes.map(convert);
  const root = new Group();
  const meshes = city.objects.map(({ name, mesh: kind, transform }) => {
    const mesh = new Mesh(kinds[kind].geometry, kinds[kind].material);
    mesh.name = name;
    mesh.matrixAutoUpdate = false;
    root.add(mesh);
    return place(mesh, transform);
  });
  const { eye, target, near, far } = city.views[0];
  return {
    title: 'The built-in city. Drop a glTF file here to see your own.',
    root,
    eye: new Vector3().fromArray(eye),
    target: new Vector3().fromArray(target),
    near,
    far: 4 * far,
    speed: 8,
    animate: (seconds) =>
      city
        .animate(seconds * FRAMES_A_SECOND)
        .map((transform, i) => place(meshes[city.movers[i]], transform)),
  };
}
