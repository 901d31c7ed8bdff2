import type { FunctionComponent } from 'preact';
import { h, render } from 'preact';

/** Shows a page with the data that src/report/formats/page.ts put in its file. */
export function mount<Data extends object>(page: FunctionComponent<Data>): void {
  const data: Data = JSON.parse(document.getElementById('data')?.textContent ?? '');
  render(h(page, data), document.getElementById('page') ?? document.body);
}
