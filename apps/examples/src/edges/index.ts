/** What the benchmark uses. */
export { EdgeDetector } from './canny.js';
export { readPicture, SAMPLE } from './picture.js';
export { plainCanny } from './plain-canny.js';
