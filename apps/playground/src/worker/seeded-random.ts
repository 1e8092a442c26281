/** Makes `Math.random` start one fixed sequence again, so that a program gives every backend the same input. */
export function seedRandom(): void {
  let state = 1;
  Math.random = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}
