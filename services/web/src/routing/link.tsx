import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { navigate } from "./location.ts";

/** A link within the page. A modified click is left to the browser, which opens a tab or a window. */
export function Link({ href, ...rest }: ComponentProps<"a"> & { readonly href: string }): ReactNode {
  function follow(event: MouseEvent): void {
    if (event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(href);
  }
  return <a href={href} onClick={follow} {...rest} />;
}
