export { autotune, tunedChoice, type TuningOptions, type TuningRequest } from './autotune.js';
