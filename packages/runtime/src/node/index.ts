export { digestOf } from './digest.js';
export {
  DiskCache,
  type CacheContents,
  type CacheRequest,
  type CacheUsage,
  type DiskCacheOptions,
} from './disk-cache.js';
export { findPrebuiltAddon, loadPrebuiltAddon, type AddonRequest } from './addon.js';
export {
  installedAs,
  packageFolders,
  requireFrom,
  runningFile,
  type Installed,
  type Require,
} from './location.js';
export { fileStamp, unlessPassedBefore } from './passes.js';
