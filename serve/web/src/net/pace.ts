/** Calls act at once, and then at most once a period, with the latest value given. */
export function throttled<Value>(periodMs: number, act: (value: Value) => void): (value: Value) => void {
  let resting = false;
  let waiting: [Value] | undefined;
  return function offer(value) {
    waiting = resting ? [value] : undefined;
    if (resting) return;
    resting = true;
    setTimeout(() => {
      resting = false;
      if (waiting) offer(waiting[0]);
    }, periodMs);
    act(value);
  };
}

/** Calls refresh now, and again a period after each call ends, while the page is in view. It must not reject. */
export function poll(periodMs: number, refresh: () => Promise<void>): void {
  const later = () => setTimeout(() => (document.hidden ? later() : poll(periodMs, refresh)), periodMs);
  void refresh().then(later);
}
