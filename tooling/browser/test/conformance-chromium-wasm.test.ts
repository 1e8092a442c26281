import { describeInChromium } from './suite-in-chromium.js';

describeInChromium('wasm');
