// The test programs that are built from the product's own objects.
import os from 'node:os';
import path from 'node:path';
import { TOP } from './world.js';

export const MACHINE = os.machine();
export const aid = (name) => path.join(TOP, 'build', MACHINE, 'aids', name);
