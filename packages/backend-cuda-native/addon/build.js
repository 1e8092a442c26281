// `node addon/build.js` needs a C++ compiler, and no CUDA toolkit.
import { prebuild } from '@lanewise/addon-kit';

// NVIDIA has no driver for macOS or for musl.
await prebuild(import.meta.url, 'lanewise-cuda.node', (target) => !/darwin|musl/.test(target));
