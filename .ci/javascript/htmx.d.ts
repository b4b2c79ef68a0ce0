// The part of htmx that checked files use. Add to it as they use more.

export {};

declare global {
  const htmx: { ajax(method: string, url: string, options: object): Promise<void> };

  interface HTMLElementEventMap {
    "htmx:config:request": CustomEvent<{ ctx: { request: { body: FormData }; sourceEvent: SubmitEvent } }>;
  }
}
