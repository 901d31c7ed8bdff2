import type { VNode } from 'preact';
import { useState } from 'preact/hooks';

/** The Clipboard API is refused in Prow's frames and on plain HTTP, where the older command still works. */
async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const fill = (event: ClipboardEvent): void => {
      event.clipboardData?.setData('text/plain', text);
      event.preventDefault();
    };
    document.addEventListener('copy', fill, { once: true });
    return document.execCommand('copy');
  }
}

export function CopyButton({ text, label }: { text: string; label: string }): VNode {
  const [outcome, setOutcome] = useState('');
  const onClick = async (): Promise<void> => {
    setOutcome((await copy(text)) ? '✓ Copied' : 'The browser refused to copy');
    setTimeout(() => setOutcome(''), 2000);
  };
  return (
    <button type="button" class="button" onClick={onClick} aria-live="polite">
      {outcome || label}
    </button>
  );
}
