import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from '@tanstack/virtual-core';
import type { RefObject } from 'preact';
import { useLayoutEffect, useReducer, useState } from 'preact/hooks';

/** `header` is the size of what sticks to the start of this axis. */
type Axis = { count: number; size: number; header: number; horizontal: boolean };

/** Which of many rows or columns are in view. The library has no Preact adapter; this is the little that one takes. */
export function useVirtual(scroller: RefObject<HTMLElement | null>, axis: Axis): Virtualizer<HTMLElement, Element> {
  const [, redraw] = useReducer((draws: number, _: unknown) => draws + 1, 0);
  const options = {
    count: axis.count,
    horizontal: axis.horizontal,
    paddingStart: axis.header,
    scrollPaddingStart: axis.header,
    overscan: 4,
    estimateSize: () => axis.size,
    getScrollElement: () => scroller.current,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: redraw,
  };
  const [virtualizer] = useState(() => new Virtualizer<HTMLElement, Element>(options));
  virtualizer.setOptions(options);
  useLayoutEffect(() => virtualizer._didMount(), []);
  useLayoutEffect(() => virtualizer._willUpdate());
  return virtualizer;
}
