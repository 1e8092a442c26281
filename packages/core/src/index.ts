export { LanewiseError, type ErrorCode } from './errors.js';
