import { Component, type ReactNode } from "react";
import { Failure } from "../ui/states.tsx";

/** Keeps a fault in one view from blanking the page. Trying again reloads it, in case the server was upgraded. */
export class ErrorBoundary extends Component<{ readonly children: ReactNode }, { readonly error?: Error }> {
  override state: { readonly error?: Error } = {};

  static getDerivedStateFromError(error: unknown): { error: Error } {
    return { error: error instanceof Error ? error : new Error(String(error)) };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <Failure what="this view" error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
