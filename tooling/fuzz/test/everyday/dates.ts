import { ints, words, type Algorithm } from './algorithm.js';

export const DATES: Algorithm[] = [
  {
    name: 'civil date from a count of days',
    data: { days: ints(-1e8, 1e8, [0, -1, 11016, 19782, -719468, 1e8]) },
    out: ['i32', 3],
    body: ({ days, out }, { globalId: { x: i } }) => {
      const sinceMarch = days[i] + 719468;
      const century = Math.floor((4 * sinceMarch + 3) / 146097);
      const inCentury = sinceMarch - Math.floor((146097 * century) / 4);
      const year = Math.floor((4 * inCentury + 3) / 1461);
      const inYear = inCentury - Math.floor((1461 * year) / 4);
      const month = Math.floor((5 * inYear + 2) / 153);
      out[3 * i] = 100 * century + year + (month >= 10 ? 1 : 0);
      out[3 * i + 1] = ((month + 2) % 12) + 1;
      out[3 * i + 2] = inYear - Math.floor((153 * month + 2) / 5) + 1;
    },
  },
  {
    name: 'Julian day, and its seconds',
    data: { year: ints(-4000, 275000, [2000, 1970]), month: ints(1, 12, [1, 1]), day: ints(1, 28, [1, 1]) },
    out: ['f64', 2],
    body: ({ year, month, day, out }, { globalId: { x: i } }) => {
      const early = Math.floor((14 - month[i]) / 12);
      const y = year[i] + 4800 - early;
      const m = month[i] + 12 * early - 3;
      const leapDays = Math.floor(y / 4) - Math.floor(y / 100) + Math.floor(y / 400);
      const julian = day[i] + Math.floor((153 * m + 2) / 5) + 365 * y + leapDays - 32045;
      out[2 * i] = julian;
      out[2 * i + 1] = (julian - 2440588) * 86400;
    },
  },
  {
    name: 'weekday and hour in a time zone',
    data: { seconds: words(0, 4e9, [0, 2 ** 31 - 1, 2 ** 32 - 1]), zone: ints(-720, 840, [-300, 60, 840]) },
    out: ['u8', 2],
    body: ({ seconds, zone, out }, { globalId: { x: i } }) => {
      const mod = (a, b) => ((a % b) + b) % b;
      const time = seconds[i] + zone[i] * 60;
      out[2 * i] = mod(Math.floor(time / 86400) + 4, 7);
      out[2 * i + 1] = mod(time, 86400) / 3600;
    },
  },
  {
    name: 'Easter',
    data: { year: ints(1583, 5700000, [2024, 2025, 1954, 1981]) },
    out: ['i32'],
    body: ({ year, out }, { globalId: { x: i } }) => {
      const y = year[i];
      const century = Math.floor(y / 100);
      const skipped = century - Math.floor(century / 4);
      const moon = (19 * (y % 19) + 15 + skipped - Math.floor((8 * century + 13) / 25)) % 30;
      const full = 21 + moon - Math.floor((moon + (y % 19) / 11) / 29);
      const sunday = full + 7 - ((y + Math.floor(y / 4) + full + 2 - skipped) % 7);
      out[i] = sunday > 31 ? 400 + sunday - 31 : 300 + sunday;
    },
  },
  {
    name: 'milliseconds into time buckets',
    data: { seconds: ints(1.6e9, 2.1e9), millis: ints(0, 999), width: 90250 },
    out: ['i32', 2],
    body: ({ seconds, millis, width, out }, { globalId: { x: i } }) => {
      const time = seconds[i] * 1000 + millis[i];
      out[2 * i] = Math.floor(time / width);
      out[2 * i + 1] = time % width;
    },
  },
  {
    name: 'audio samples as a timecode',
    data: { samples: words(0, 4e9, [44099, 44100, 2 ** 32 - 1]), rate: 44100 },
    out: ['i32', 4],
    body: ({ samples, rate, out }, { globalId: { x: i } }) => {
      const ms = Math.round((samples[i] * 1000) / rate);
      out[4 * i] = Math.floor(ms / 3600000);
      out[4 * i + 1] = Math.floor(ms / 60000) % 60;
      out[4 * i + 2] = Math.floor((ms / 1000) % 60);
      out[4 * i + 3] = ms % 1000;
    },
  },
];
