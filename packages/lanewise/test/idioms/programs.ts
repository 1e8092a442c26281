/**
 * Random kernels in the idioms of GPU programmers, as text. `a{i}` is a load, which gives 0 out of bounds. The
 * arguments are the sizes `w` and `h`, a small number `k`, the inputs `a`, `bytes` and `index`, and the output `out`.
 */
export function chooser(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b9);
  const below = (count) => {
    state = (Math.imul(state ^ (state >>> 15), 0x85ebca6b) + 0x6a09e667) | 0;
    return (state >>> 8) % count;
  };
  return { below, pick: (...choices) => choices[below(choices.length)] };
}

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

function reader({ pick }) {
  const edge = pick(
    (at, size) => `Math.min(Math.max(${at}, 0), ${size} - 1)`,
    (at, size) => `(${at} < 0 ? 0 : ${at} >= ${size} ? ${size} - 1 : ${at})`,
    (at, size) => `((${at} + 4 * ${size}) % ${size})`,
    (at, size) => `(${at} === -1 ? ${size} - 1 : ${at} === ${size} ? 0 : ${at})`,
    (at) => at,
  );
  const fixed = (x, y) => `a{${edge(`(${y})`, 'h')} * w + ${edge(`(${x})`, 'w')}}`;
  const padded = (x, y) => `(${x} >= 0 && ${x} < w && ${y} >= 0 && ${y} < h ? a{(${y}) * w + ${x}} : 7)`;
  return pick(fixed, fixed, padded);
}

/** Threads that do not cooperate, with guards, edges and loops. */
export function rows(random) {
  const { below, pick } = random;
  const read = reader(random);
  const flat = `const i = globalId.x, y = Math.floor(i / w), x = ${pick('i % w', 'i - y * w')};`;
  const [workgroup, place] = pick(
    [[16, 4], 'const { x, y } = globalId;'],
    [[8, 8], 'const x = groupId.x * 8 + localId.x, y = groupId.y * 8 + localId.y;'],
    [[4, 16], 'const x = globalId.y, y = globalId.x;'],
    [[64], flat],
  );
  const test = () =>
    pick(
      () =>
        `${pick('x', 'y', 'x + 2', 'k - x', 'x + y', '(x - 1) >>> 0')} ${pick('<', '<=', '>', '>=', '===', '!==')} ${pick('k', 'w - 1', '0', '5', 'y', 'index{0}', 'w - k')}`.replace(
          /^(.*>>> 0)/,
          '($1)',
        ),
      () => `x > 0 && x < w - 1`,
      () => `(a{y * w + x} & 3) !== 0`,
    )();
  const fields = 2 + below(8);
  const record = (first) => times(fields, (at) => `${at + 1} * a{${first} + ${at}}`).join(' + ');
  const term = () =>
    pick(
      () =>
        `sum += ${times(1 + below(4), (at) => `${at + 1} * ${read(`x + ${below(5) - 2}`, `y + ${below(3) - 1}`)}`).join(' + ')};`,
      () => `for (let d = -k; d <= k; d++) sum += d * ${read('x + d', 'y')};`,
      () =>
        `for (let j = ${pick('0', 'k', '1')}; j < ${pick('w', 'k', '13', 'y')}; j++) sum += a{x * ${pick('h', '11', 'k')} + j} * index{j};`,
      () => `sum += ${record(`${pick(fields, 'h')} * x`)};`,
      () => `sum += ${record(`${fields} * index{y * w + x}`)};`,
      () =>
        `for (let j = index{x}; j < index{x} + (x & 7); j++) if (a{j} > 20) sum += ${record(`${fields} * j`)};`,
      () => `sum += a{2 * x - (x & (${pick('(1 << (k & 7))', 'k', 'w')} - 1))} + a{x >> (k & 7)};`,
      () => `sum += ${times(4, (at) => `${at + 1} * bytes{${pick(4, 3)} * index{x} + ${at}}`).join(' + ')};`,
      () =>
        `sum += ${pick('a', 'bytes')}{y + Math.min(${pick('x >> 1', '(x + 3) >> 2', 'x & ~1', 'Math.floor((x - 1) / 2)', '(x + k) >> 1').replace(/.*/, '($&)')} + ${below(2)}, w >> 1)} + ((x + 1) >> 1);`,
      () => `if (${test()}) sum += ${read('x - 1', 'y')};`,
    )();
  const at = pick('y * w + x', 'y * w + x', 'x * h + y');
  const write = pick(
    `out[${at}] = sum;`,
    `out[${at}] = out{${at}} + sum;`,
    `if (sum > out{${at}}) out[${at}] = sum;`,
    `if (${test()}) out[${at}] = sum; else if (${test()}) out[${at}] = -1;`,
    `for (let j = 0; j < k; j++) out[${at}] = out{${at}} + (a{j * w + x} ^ sum);`,
    times(fields, (field) => `out[${fields} * (${at}) + ${field}] = sum + ${field};`).join(' '),
    `for (let j = 0; j < k; j++) out[(${at}) * k + j] = sum += a{x * k + j};`,
  );
  const guards = times(below(3), () => pick(`if (!(${test()})) return;`, `if (${test()}) return;`));
  const text = `${place} if (x >= w || y >= h) return; ${guards.join(' ')} let sum = 0; ${times(1 + below(2), term).join(' ')} ${write}`;
  const [spare, isTurned] = [below(2) * 3, workgroup[0] === 4];
  const threads = (w, h) =>
    workgroup.length === 1 ? [w * h + spare, 1] : isTurned ? [h, w + spare] : [w + spare, h];
  return { workgroup, text, threads };
}

/** A tile with a halo, filled in one of the usual ways. */
export function tiles(random) {
  const { below, pick } = random;
  const read = reader(random);
  const [[width, height], r] = [pick([16, 4], [8, 8], [32, 2], [12, 5]), 1 + below(2)];
  const style = height > 2 * r ? pick('overlapped', 'rim', 'loop') : pick('rim', 'loop');
  const [inset, pitch] = style === 'overlapped' ? [r, width] : [0, width + 2 * r];
  const [stepX, stepY, size] = [width - 2 * inset, height - 2 * inset, pitch * (height + 2 * (r - inset))];
  const value = pick(read, read, (x, y) => `3 * ${read(x, y)} + k`);
  const fill = {
    overlapped: `${pick('', 'if (x < w) ')}tile[at] = ${value('x', 'y')};`,
    rim: `tile[at] = ${value('x', 'y')};
      if (tx < ${r}) { tile[at - ${r}] = ${value(`x - ${r}`, 'y')}; tile[at + ${width}] = ${pick(value, read)(`x + ${width}`, 'y')}; }
      if (ty === 0) tile[at - ${pitch}] = ${value('x', 'y - 1')};
      if (ty === ${height - 1}) tile[at + ${pitch}] = ${pick('5', value('x', 'y + 1'))};`,
    loop: `for (let i = ty * ${width} + tx; i < ${size - below(2)}; i += ${width * height})
      tile[i] = ${value(`x - tx + (i % ${pitch}) - ${r}`, `y - ty + Math.floor(i / ${pitch}) - ${r}`)};`,
  }[style];
  const taps = pick(
    times(
      4,
      (tap) => `sum += ${tap + 1} * tile{at + ${(below(2 * r + 1) - r) * (tap % 2 ? 1 : pick(1, pitch))}};`,
    ).join(' '),
    `for (let v = -${r}; v <= ${r}; v++) for (let u = -${r}; u <= ${r}; u++) sum += (u + 3) * tile{at + v * ${pitch} + u};`,
    `for (let u = 0; u < 40; u++) sum += u * tile{at + ${pick('(u & 1)', '0 * u')}};`,
  );
  const text = `const { x: tx, y: ty } = localId, tile = shared(${pick('i32', 'i32', 'u8')}, ${size});
    const x = groupId.x * ${stepX} + tx - ${inset}, y = groupId.y * ${stepY} + ty - ${inset};
    const at = (ty + ${r - inset}) * ${pitch} + tx + ${r - inset};
    ${fill} barrier();
    if (tx < ${inset} || tx >= ${width - inset} || ty < ${inset} || ty >= ${height - inset} || x >= w || y >= h) return;
    let sum = ${pick('0', 'groupCount.x', 'tx')}; ${taps} out[y * w + x] = sum;`;
  return {
    workgroup: [width, height],
    text,
    threads: (w, h) => [Math.ceil(w / stepX) * width, Math.ceil(h / stepY) * height],
  };
}

/** Groups that pass values round in shared memory: trees, scans, butterflies and wavefronts. */
export function meetings({ below, pick }) {
  const workgroup = pick([16, 1], [8, 1], [64, 1], [8, 4], [128, 1]);
  const n = workgroup[0] * workgroup[1];
  const join = pick(
    (a, b) => `(${a} + ${b}) & 0xffff`,
    (a, b) => `Math.max(${a}, ${b})`,
    (a, b) => `(3 * ${a} - ${b}) & 0xfff`,
  );
  const step = () =>
    pick(
      `for (let d = ${n / 2}; d > 0; d >>= 1) { if (t < d) s[t] = ${join('s{t}', 's{t + d}')}; barrier(); }`,
      `for (let d = 1; d < ${n}; d *= 2) { if (t % (2 * d) === 0) s[t] = ${join('s{t}', 's{t + d}')}; barrier(); }`,
      `for (let d = 1; d < ${n}; d *= 2) { const v = t >= d ? s{t - d} : 0; barrier(); s[t] = ${join('s{t}', 'v')}; barrier(); }`,
      `for (let d = 1; d < ${n}; d *= 2) { const j = t & (d - 1), p = 2 * (t - j) + j, u = s{p}, v = s{p + d}; s[p] = ${join('u', 'v')}; s[p + d] = u ^ v; barrier(); }`,
      `for (let m = 0; m < ${pick(n, 'k', '(g & 3)')}; m++) { if (t === m) s[t + 1] = ${join('s{t}', 'own')}; barrier(); }`,
      `for (let m = 0; m < ${n + 3}; m++) { if (m - t >= 0 && m - t < 4) own = ${join('own', 's{5 * (m - t) + t}')}; barrier(); }`,
      `own = ${join('own', `s{(t * ${1 + 2 * below(8)}) % ${2 * n}}`)}; barrier();`,
      `own = ${join('own', 's{index{g * 3 + t} & 15}')}; barrier();`,
      `for (let d = ${n / 2}; d >= 1; d /= 2) { if (t < d) s[t] = ${join('s{t}', 's{t + d}')}; barrier(); }`,
      `for (let m = ${pick('k', 5)}; m > 0; m--) { const v = ${join(`s{t + ${below(4)}}`, `s{t + ${below(5) - 2}}`)}; barrier(); if (t < m * 9) s[t + 1] = v; barrier(); }`,
      `atomicAdd(s, own & 7, t); barrier();`,
      `if (s{0} & 1) { own = ${join('own', `s{${n} - t}`)}; barrier(); s[t] = own; } barrier();`,
    );
  const first = pick(`g * ${2 * n} + i`, `i * w + g`, `g * h + i`);
  const text = `const t = localId.y * ${workgroup[0]} + localId.x, g = groupId.y * groupCount.x + groupId.x;
    const s = shared(i32, ${2 * n}); let own = index{t + g};
    for (let i = t; i < ${2 * n - below(2) * 3}; i += ${n}) s[i] = a{${first}};
    barrier(); ${times(1 + below(3), step).join(' ')}
    ${pick(`out[g * ${n} + t] = s{t} + own;`, 'if (t === 0) out[g] = s{0} + own;', `out[t * groupCount.x * groupCount.y + g] = s{t + 1} - own;`)}`;
  return {
    workgroup,
    text,
    threads: (w, h) => [workgroup[0] * (1 + (w % 23)), workgroup[1] * (1 + (h % 2))],
  };
}

/** Rows that load much the same: wide stencils, products and transpositions, with and without tiles. */
export function bands(random) {
  const { below, pick } = random;
  const read = reader(random);
  const square = times(9 + 7 * below(2), (tap) =>
    read(`x + ${(tap % 3) - 1}`, `y + ${Math.floor(tap / 3) - 1}`),
  );
  const guard = `if (x >= w || y >= h${pick('', ' || y < k', ' || x === 0')}) return;`;
  const plain = pick(
    `out[y * w + x] = Math.max(${square.join(', ')});`,
    `out[y * w + x] = out{y * w + x} + (${square.join(' ^ ')});`,
    `let sum = 0; for (let j = 0; j < k; j++) sum += a{y * k + j} * index{${pick('j * w + x', 'x * k + j')}}; out[y * w + x] = sum;`,
    `for (let j = ${pick(0, 'y')}; j < k; j++) out[y * w + x] = out{y * w + x} + (a{y + j} ^ index{j * w + x});`,
    `out[x * h + y] = a{y * w + x};`,
    `out[y * w + x] = a{x * h + y} + ${pick('k', 'out{y * w + x}')};`,
  );
  const tiled = `const { x: tx, y: ty } = localId, s = shared(i32, 17 * 16); let sum = 0;
    for (let m = 0; m < k; m += 4) {
      s[ty * 17 + tx] = a{(y + m) * w + x}; barrier();
      ${pick('for (let j = 0; j < 16; j++) sum += s{ty * 17 + j} ^ s{j * 17 + tx};', 'sum += s{tx * 17 + ty}; if (sum & 1) sum++;')} barrier();
    }
    ${guard} out[y * w + x] = sum;`;
  const isTiled = below(4) === 0;
  const whole = (size) => (isTiled ? 16 * Math.ceil(size / 16) : size);
  const text = `const { x, y } = globalId; ${isTiled ? tiled : guard + plain}`;
  return { workgroup: [16, 16], text, threads: (w, h) => [whole(w), whole(h)] };
}
