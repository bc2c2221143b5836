import { createScene } from 'viscull';
import { furnish, keptBy } from './room.js';

createScene().then((scene) => postMessage(keptBy(furnish(scene).view).length));
