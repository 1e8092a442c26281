import { report } from './job.js';

const { posesAsGpu, ...choices } = JSON.parse(decodeURIComponent(location.hash.slice(1)));
if (posesAsGpu) {
  const hardware = { isFallbackAdapter: false, architecture: 'acme', description: '' };
  for (const [name, value] of Object.entries(hardware))
    Object.defineProperty(GPUAdapterInfo.prototype, name, { value });
}
void report(choices);
