// The page of `throng vr`.

import "../common/style.css";
import "./style.css";
import { banner } from "../common/chrome";
import { Session } from "./session";
import { World } from "./world";

function makeWorld(): World | null {
  try {
    return new World();
  } catch (error) {
    const warning = banner();
    warning.show(`This browser cannot show the scene, which needs WebGL 2: ${(error as Error).message}`);
    document.body.append(warning.element);
    document.body.dataset.phase = "fault";
    return null;
  }
}

const world = makeWorld();
if (world) {
  document.body.append(world.renderer.domElement);
  new Session(world);
}
