// Vitest's JSON report, with the reason for each skip, which count-tests.js needs.
import { JsonReporter } from 'vitest/node';

export default class JsonReporterWithReasons extends JsonReporter {
  onTestCaseResult(test) {
    const { note } = test.result();
    if (note) test.meta().skipReason = note;
  }
}
