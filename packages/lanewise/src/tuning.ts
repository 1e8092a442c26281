export { autotune, tunedChoice, type TuningOptions, type TuningRequest } from '@lanewise/runtime/tuning';
