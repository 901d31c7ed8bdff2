import type { ComponentChildren, VNode } from 'preact';

export type Tone = 'red' | 'green' | 'amber' | 'blue' | '';

export function Badge({ tone = '', children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** An address from an artifact is linked only if it is a web address. A new tab keeps it out of Prow's frame. */
export function WebLink({ url, children }: { url?: string; children: ComponentChildren }): VNode {
  if (!url || !/^https?:\/\//.test(url)) return <span>{children}</span>;
  return (
    <a href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

type CardProps = { title: string; id?: string; anchor?: VNode; tools?: ComponentChildren; children: ComponentChildren };

export function Card({ title, id, anchor, tools, children }: CardProps): VNode {
  return (
    <section class="card" id={id} tabIndex={-1} aria-label={title}>
      <header>
        <h2>
          {title}
          {anchor}
        </h2>
        {tools}
      </header>
      {children}
    </section>
  );
}

export function Bullets({ items }: { items: readonly ComponentChildren[] }): VNode {
  return (
    <ul class="list">
      {items.map((item, index) => (
        <li key={index}>{item}</li>
      ))}
    </ul>
  );
}

export function ExampleBanner(): VNode {
  return (
    <aside class="banner amber" aria-label="Example">
      <strong>Example history, constructed.</strong> Its jobs, dates and commits are made up. Each failure is a copy of
      one of the real runs that come with flaketrace.
    </aside>
  );
}
