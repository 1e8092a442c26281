// `node addon/build.js` needs a C++ compiler, and no CUDA toolkit.
import { prebuild } from '@lanewise/addon-kit';

await prebuild(import.meta.url, 'lanewise-cuda.node');
