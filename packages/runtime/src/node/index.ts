export { digestOf } from './digest.js';
export {
  DiskCache,
  type CacheContents,
  type CacheRequest,
  type CacheUsage,
  type DiskCacheOptions,
} from './disk-cache.js';
export { findPrebuiltAddon, loadPrebuiltAddon, type AddonRequest } from './addon.js';
export { packageFolders, requireFrom, runningFile, type Require } from './location.js';
export { fileStamp, unlessPassedBefore } from './passes.js';
