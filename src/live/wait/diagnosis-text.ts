import type { Report } from '../../report/schema.ts';
import { oneLine } from './observations.ts';

/** The report without its first and last paragraphs, the headline and the count of tests, which a wait has said. */
export async function diagnosisText(report: Report): Promise<string> {
  const [failure] = report.failures;
  if (!failure?.diagnoses.length && !failure?.trail.length && !failure?.changes?.length) {
    const warnings = report.warnings.map(({ path, message }) => `  Warning ${oneLine(`${path}: ${message}`)}`);
    return ['  The cluster shows no deeper cause.', ...warnings].join('\n');
  }
  const { renderText } = await import('../../report/formats/text.ts');
  return renderText(report).trimEnd().split('\n\n').slice(1, -1).join('\n\n');
}
