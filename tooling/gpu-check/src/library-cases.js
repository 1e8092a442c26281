// The packages' own tests. This file is JavaScript so that the type checker does not follow it into them.
export { testFusion, testTraining, testValues } from '../../../packages/graph/test/cases/checks.js';
export { allCases } from '../../../packages/kernels/test/cases/all.js';
export { openTarget } from '../../../packages/kernels/test/cases/target.js';
