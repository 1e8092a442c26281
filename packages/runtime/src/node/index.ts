export { DiskCache, type CacheRequest, type DiskCacheOptions } from './disk-cache.js';
