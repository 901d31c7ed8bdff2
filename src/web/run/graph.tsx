import { hierarchy, tree } from 'd3-hierarchy';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Failure } from '../../report/schema.ts';
import { useWidth } from '../parts/use-width.ts';
import { Part } from './place.tsx';

type ObjectGraph = NonNullable<Failure['graph']>;
type GraphNode = ObjectGraph['nodes'][number];
/** One object, or all the healthy objects under one parent. */
type Box = { objects: GraphNode[]; children: Box[] };

const [BOX_HEIGHT, LEVEL_HEIGHT, GAP] = [50, 76, 10];
const STATES = { culprit: '✗ culprit', affected: '! affected', unhealthy: '! unhealthy', healthy: '✓ healthy' };

function boxesUnder({ nodes, edges }: ObjectGraph, parent?: string): Box[] {
  const own = nodes.filter(({ id }) => edges.find(({ to }) => to === id)?.from === parent);
  const healthy = own.filter(({ state }) => state === 'healthy');
  const onPath = own
    .filter(({ state }) => state !== 'healthy')
    .map((node) => ({ objects: [node], children: boxesUnder({ nodes, edges }, node.id) }));
  return healthy.length > 0 ? [...onPath, { objects: healthy, children: [] }] : onPath;
}

const fullName = ({ kind, namespace, name }: GraphNode): string => `${kind} ${namespace ? `${namespace}/` : ''}${name}`;

export function Graph({ graph }: { graph: ObjectGraph }): VNode {
  const [ref, width] = useWidth();
  const [unfolded, setUnfolded] = useState<GraphNode[]>([]);
  const root = tree<Box>().nodeSize([1, LEVEL_HEIGHT])(hierarchy<Box>({ objects: [], children: boxesUnder(graph) }));
  // The layout gives the levels and their order. Each level then shares the whole width, as names are long.
  const placed = root
    .descendants()
    .slice(1)
    .map((node, _, all) => {
      const level = all.filter(({ depth }) => depth === node.depth).sort((a, b) => a.x - b.x);
      const weights = level.map(({ data }) => (data.objects[0]?.state === 'healthy' ? 1 : 2));
      const unit = (width + GAP) / weights.reduce((sum, weight) => sum + weight, 0);
      const at = level.indexOf(node);
      const left = unit * weights.slice(0, at).reduce((sum, weight) => sum + weight, 0);
      return { node, left, top: node.y - LEVEL_HEIGHT, width: unit * (weights[at] ?? 1) - GAP };
    });
  const height = (root.height - 1) * LEVEL_HEIGHT + BOX_HEIGHT;
  const edges = placed.flatMap((child) => {
    const parent = placed.find(({ node }) => node === child.node.parent);
    if (!parent) return [];
    const isHealthy = child.node.data.objects[0]?.state === 'healthy';
    const [from, to] = [Math.min(child.left, parent.left + parent.width - 80) + 40, child.left + 40];
    const path = `M${from},${parent.top + BOX_HEIGHT}v10H${to}V${child.top - 1}m-4,-6l4,6l4,-6`;
    return [<path key={path} d={path} class={isHealthy ? '' : 'on-path'} />];
  });
  return (
    <Part id="objects" title="Objects">
      <div class="graph" ref={ref} style={{ height: `${height}px` }}>
        <svg width={width} height={height} aria-hidden="true">
          {edges}
        </svg>
        {placed.map(({ node: { data }, left, top, width: boxWidth }) => {
          const [first] = data.objects;
          if (!first) return null;
          const style = { left: `${left}px`, top: `${top}px`, width: `${boxWidth}px`, height: `${BOX_HEIGHT}px` };
          const isUnfolded = unfolded[0] === first;
          return first.state === 'healthy' ? (
            <button
              key={first.id}
              type="button"
              class="box healthy"
              style={style}
              aria-expanded={isUnfolded}
              onClick={() => setUnfolded(isUnfolded ? [] : data.objects)}
            >
              <strong>✓ {data.objects.length} healthy</strong>
              <span class="muted">
                {[...new Set(data.objects.map(({ kind }) => kind))].join(', ')} {isUnfolded ? '▴' : '▾'}
              </span>
            </button>
          ) : (
            <div key={first.id} class={`box ${first.state}`} style={style} title={fullName(first)}>
              <strong>
                <span>{first.kind}</span> <em>{STATES[first.state]}</em>
              </strong>
              <span class="muted">{first.name}</span>
            </div>
          );
        })}
      </div>
      {unfolded.length > 0 && (
        <ul class="unfolded small">
          {unfolded.map((node) => (
            <li key={node.id}>✓ {fullName(node)}</li>
          ))}
        </ul>
      )}
    </Part>
  );
}
