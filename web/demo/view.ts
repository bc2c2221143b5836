/** A way to cull and draw a model. The page's controls know only this. */
import type { Vector2 } from 'three';
import type { Model } from './model.js';

export interface Settings {
  /** The other stages need this one. */
  frustum: boolean;
  small: boolean;
  occlusion: boolean;
  frozen: boolean;
}

export interface Reason {
  name: string;
  kept: boolean;
  text: string;
}

export interface View {
  show(model: Model): void;
  configure(settings: Settings): void;
  /** Returns the frame's figures, by name. */
  draw(seconds: number): Record<string, string>;
  /** Of the objects under a point in clip space, nearest first. */
  explain(point: Vector2): Reason[];
}
