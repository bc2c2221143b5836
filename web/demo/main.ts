/** The demo page. `?objects=N` sets the size of the city. */
import { MathUtils, PerspectiveCamera, Timer, Vector2, WebGLRenderer } from 'three';
import { buildCity } from './city.js';
import { openGltf } from './gltf.js';
import type { Model } from './model.js';
import { HINTS, Navigation } from './navigation.js';
import { box, element, readControls, say, showFigures, showReasons } from './panel.js';
import { ThreeView } from './three-view.js';
import type { View } from './view.js';

const FROZEN_HINT = 'Red boxes were hidden, and grey ones out of view.';
const CLICK_PIXELS = 4;
const LONGEST_STEP = 0.25;

const canvas = element<HTMLCanvasElement>('canvas');
const camera = new PerspectiveCamera(60);
const navigation = new Navigation(camera, canvas);

function complain(error: unknown): void {
  say('#message', error instanceof Error ? error.message : String(error));
}

function citySize(): number {
  const wanted = Number(new URLSearchParams(location.search).get('objects'));
  return MathUtils.clamp(Math.round(wanted) || 20_000, 1, 500_000);
}

function configure(view: View): void {
  const controls = readControls();
  view.configure(controls);
  navigation.setMode(controls.mode);
  say('#hint', `${HINTS[controls.mode]} ${controls.frozen ? FROZEN_HINT : ''}`);
  showReasons([]);
}

let latest: Promise<Model>;

/** If it fails, the model that is showing stays. Of two at once, the later wins. */
async function open(view: View, loading: Promise<Model>): Promise<void> {
  latest = loading;
  say('#message', 'Loading…');
  try {
    const model = await loading;
    if (loading !== latest) return;
    view.show(model);
    navigation.start(model);
    box('frozen').checked = false;
    configure(view);
    say('#title', model.title);
    say('#message', '');
  } catch (error) {
    if (loading === latest) complain(error);
  }
}

function listenForModels(view: View, renderer: WebGLRenderer): void {
  const picker = element<HTMLInputElement>('#files');
  const openFiles = (files?: FileList | null) => open(view, openGltf([...(files ?? [])], renderer));
  element('#city').onclick = () => open(view, buildCity(citySize()));
  element('#open').onclick = () => picker.click();
  picker.onchange = () => {
    openFiles(picker.files);
    picker.value = ''; // or choosing the same file again would do nothing
  };
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    openFiles(event.dataTransfer?.files);
  });
}

function listenForClicks(view: View): void {
  const pressed = new Vector2();
  canvas.addEventListener('pointerdown', (event) => pressed.set(event.offsetX, event.offsetY));
  canvas.addEventListener('click', ({ offsetX: x, offsetY: y }) => {
    if (pressed.distanceTo(new Vector2(x, y)) > CLICK_PIXELS) return;
    const point = new Vector2((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight);
    showReasons(view.explain(point));
  });
}

function fitCanvas(renderer: WebGLRenderer): void {
  const size = new Vector2(canvas.clientWidth, canvas.clientHeight)
    .multiplyScalar(devicePixelRatio)
    .floor();
  if (!size.equals(renderer.getSize(new Vector2()))) renderer.setSize(size.x, size.y, false);
  camera.aspect = size.x / size.y;
  camera.updateProjectionMatrix();
}

async function main(): Promise<void> {
  const renderer = new WebGLRenderer({ canvas, antialias: true });
  const view = await ThreeView.create(renderer, camera);
  element('#controls').onchange = () => configure(view);
  listenForModels(view, renderer);
  listenForClicks(view);
  await open(view, buildCity(citySize()));

  const timer = new Timer();
  renderer.setAnimationLoop(() => {
    const seconds = Math.min(timer.update().getDelta(), LONGEST_STEP);
    navigation.step(seconds);
    fitCanvas(renderer);
    showFigures(view.draw(seconds));
  });
}

main().catch(complain);
