export { digestOf } from './digest.js';
export { DiskCache, type CacheRequest, type CacheUsage, type DiskCacheOptions } from './disk-cache.js';
export { loadPrebuiltAddon, type AddonRequest } from './addon.js';
export { packageFolders, requireFrom, runningFile, type Require } from './location.js';
