/** The kernels that set a graph's conditions. Each runs as one thread, and its parameters start with them. */

export const MAX_CHOICES = 8;

/** Byte offsets. Condition `n` is set to whether the index picks `branches[n]`. */
export const CHOOSE = { bytes: 112, index: 64, last: 72, count: 76, branches: 80 } as const;

/** Byte offsets. `flag`, `counter` and `refusal` may be null. */
export const TEST = {
  bytes: 72,
  flag: 16,
  counter: 24,
  passes: 32,
  refusal: 40,
  stopFlag: 48,
  count: 56,
  most: 60,
  phase: 64,
} as const;

/** `enter` sets the conditions without a test, for a loop whose first test comes inside its body. */
export const PHASES = { enter: 0, first: 1, next: 2 } as const;

/** A loop counts its passes modulo this, so it never gets here. */
export const NO_LIMIT = 2 ** 31;

export const CONTROL_ENTRIES = ['lanewise_choose', 'lanewise_test'];

export const CONTROL_CODE = `// The driver binds this when it loads the module.
extern "C" __device__ void cudaGraphSetConditional(unsigned long long handle, unsigned value);

struct Choice {
  unsigned long long conditions[${MAX_CHOICES}];
  const unsigned* index;
  unsigned last, count, branches[${MAX_CHOICES}];
};
static_assert(sizeof(Choice) == ${CHOOSE.bytes}, "");

extern "C" __global__ void lanewise_choose(const Choice choice) {
  const unsigned picked = *choice.index < choice.last ? *choice.index : choice.last;
  for (unsigned i = 0; i < choice.count; i++)
    cudaGraphSetConditional(choice.conditions[i], picked == choice.branches[i]);
}

struct Test {
  unsigned long long conditions[2];
  const unsigned* flag;
  unsigned* counter;
  unsigned* passes;
  const unsigned* refusal;
  const volatile unsigned* stop_flag;
  unsigned count, most, phase;
};
static_assert(sizeof(Test) == ${TEST.bytes}, "");

extern "C" __global__ void lanewise_test(const Test test) {
  bool goes_on = true;
  if (test.phase == ${PHASES.enter}) {
    *test.passes = ~0u;
  } else {
    const unsigned passes = test.phase == ${PHASES.first} ? 0 : (*test.passes + 1) % ${NO_LIMIT}u;
    *test.passes = passes;
    if (test.counter) *test.counter = passes;
    // A launch that failed may be the one that would have ended the loop.
    goes_on = passes != test.most && !(test.flag && *test.flag == 0) && !(test.refusal && *test.refusal != 0);
    goes_on = goes_on && *test.stop_flag == 0;
  }
  for (unsigned i = 0; i < test.count; i++) cudaGraphSetConditional(test.conditions[i], goes_on);
}
`;
