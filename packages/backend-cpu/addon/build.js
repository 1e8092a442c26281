// `node addon/build.js` needs nothing but a C++ compiler.
import { prebuild } from '@lanewise/addon-kit';

await prebuild(import.meta.url, 'lanewise-cpu.node');
